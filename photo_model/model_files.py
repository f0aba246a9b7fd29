"""Finding the photo model's files on this server, and downloading them if they are not here."""

import errno
import json
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from django.conf import settings
from huggingface_hub import constants
from tqdm import tqdm

from ledger.disk import is_disk_full
from ledger.refusals import Conflict

DEFAULT_MODEL = "google/siglip2-base-patch16-224"
FILES = CONFIG, TOKENIZER, WEIGHTS = ("config.json", "tokenizer.json", "model.safetensors")
# The database may share the disk, and must not be left without room.
_SPARE_BYTES = 10**9
_SECONDS_A_REPORT = 2
_SECONDS_UNTIL_ABANDONED = 600
_LISTED = f"{CONFIG}, {TOKENIZER} and {WEIGHTS}"
_UNSET = f"Unset MUGBOOK_PHOTO_MODEL and restart Mugbook to use {DEFAULT_MODEL}."

# Called with the bytes that have arrived, and the bytes in all.
Progress = Callable[[int, int], None]


class Unavailable(Conflict):
    """The photo model cannot be used. The message says what to do about it."""


def folder_to_fill() -> Path:
    """Where a server that cannot reach Hugging Face is given the files."""
    return settings.HOME / "photo-model"


def find(source: str, progress: Progress | None = None) -> Path:
    """The folder that holds the files of `source`, which is a Hugging Face name or a folder."""
    named = Path(source).expanduser()
    if named.is_dir():
        return _checked(named)
    if "," in source:
        raise Unavailable(
            f"MUGBOOK_PHOTO_MODEL names several models, and Mugbook now uses one. {_UNSET}"
        )
    if source.startswith(("/", "~", ".")):
        raise Unavailable(f"The photo model's folder, {source}, does not exist. {_UNSET}")
    if source == DEFAULT_MODEL and any((folder_to_fill() / name).exists() for name in FILES):
        return _checked(folder_to_fill())
    with _explaining_download(source):
        config = _cached(source, CONFIG) or Path(hub.hf_hub_download(source, CONFIG))
        _require_siglip(config, source)
        revision = config.parent.name
        if missing := [name for name in FILES if not (config.parent / name).exists()]:
            _download(source, revision, missing, progress or (lambda *_: None))
    return config.parent


def cause_of(error: Exception) -> str:
    return " ".join(str(error).split())[:200].rstrip(".") or type(error).__name__


def _checked(folder: Path) -> Path:
    if (folder / CONFIG).is_file():
        _require_siglip(folder / CONFIG, str(folder))
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise Unavailable(
            f"The photo model's folder, {folder}, lacks {' and '.join(missing)}. It needs "
            f"{_LISTED} from https://huggingface.co/{DEFAULT_MODEL}."
        )
    return folder


def _require_siglip(config: Path, source: str) -> None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        if json.loads(config.read_bytes())["model_type"] == "siglip":
            return
    raise Unavailable(
        f"The {CONFIG} of {source} is not that of a SigLIP model, which is the only kind that "
        f"Mugbook reads. {_UNSET}"
    )


def _cached(source: str, name: str) -> Path | None:
    """Once downloaded, a model stays as it is and needs no network."""
    found = hub.try_to_load_from_cache(source, name)
    return Path(found) if isinstance(found, str) else None


@contextmanager
def _explaining_download(source: str) -> Iterator[None]:
    try:
        yield
    except Unavailable:
        raise
    # The hub's client and its HTTP libraries share no narrower class.
    except Exception as error:
        if is_disk_full(error):
            raise Unavailable(
                f"The disk that holds {constants.HF_HUB_CACHE} is too full for the photo "
                "model. Free 3 GB there, and the download will start again."
            ) from error
        place = folder_to_fill() if source == DEFAULT_MODEL else "a folder"
        naming = "" if source == DEFAULT_MODEL else ", and name it in MUGBOOK_PHOTO_MODEL"
        raise Unavailable(
            f"The photo model could not be downloaded ({type(error).__name__}). Let this server "
            f"reach Hugging Face. Or, on a closed network, copy {_LISTED} from "
            f"https://huggingface.co/{source} into {place}{naming}."
        ) from error


def _download(source: str, revision: str, names: list[str], progress: Progress) -> None:
    planned = [hub.hf_hub_download(source, name, revision=revision, dry_run=True) for name in names]
    total, arrived = sum(each.file_size for each in planned), 0
    _make_room(Path(planned[0].local_path).parents[2], total)

    class Counter(tqdm):
        def __init__(self, *_: Any, **__: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal arrived
            arrived += int(n or 0)

    # The client counts in threads of its own, where `progress` could not use the database.
    with ThreadPoolExecutor(1) as pool:
        for name in names:
            job = pool.submit(
                hub.hf_hub_download, source, name, revision=revision, tqdm_class=Counter
            )
            while not job.done():
                progress(min(arrived, total), total)
                wait([job], _SECONDS_A_REPORT)
            job.result()
    progress(total, total)


def _make_room(cache: Path, needed: int) -> None:
    # A download that was killed leaves its part behind, and the client never resumes one.
    for part in cache.glob("blobs/*.incomplete"):
        if time.time() - part.stat().st_mtime > _SECONDS_UNTIL_ABANDONED:
            part.unlink()
    if shutil.disk_usage(cache).free < needed + _SPARE_BYTES:
        raise OSError(errno.ENOSPC, "There is too little room")
