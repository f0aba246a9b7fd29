"""Where photos are kept. A file's name is its hash, under its department.

A file is written before the event that names it, so a failure in between leaves a stray. Every
writer therefore works inside `writing`, which removes its own strays. A writer that could not
leaves its marker behind, and `sweep` finishes the job.
"""

import errno
import fcntl
import hashlib
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from django.apps import apps
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import Q

from accounts.models import Department
from ledger.files import write_durably
from ledger.models import Chain
from ledger.refusals import Conflict
from mugshots import damage_notes
from mugshots.images import Image

SECONDS_BETWEEN_SWEEPS = 24 * 3600
# Past this many hashes, PostgreSQL would compare each with every row. Reading all is quicker.
MOST_LOOKED_UP = 200
# A file that fails so is as good as missing.
UNREADABLE = (errno.EACCES, errno.EIO, errno.EISDIR, errno.ENOTDIR)
Keep = Callable[[Image], None]


class DamagedPhoto(Conflict, FileNotFoundError):
    """The store answered, and holds no file with this hash. A store that is down raises its own."""

    code = "damaged_photo"

    def __init__(self, name: str, *, missing: bool) -> None:
        fault = "is missing" if missing else "has been altered"
        super().__init__(f"A photo's file {fault}. An administrator must restore it from a backup.")
        self.name, self.missing = name, missing


class DurableFolder(FileSystemStorage):
    """A file is whole and on disk, or absent, before any event can name it."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: Any) -> str:
        write_durably(Path(self.path(name)), content.chunks())
        return name

    def hidden(self, folder: str) -> set[str]:
        """A bucket can hold files that it does not list. A folder cannot."""
        return set()


def name_of(department: UUID, sha256: str) -> str:
    return f"{department}/{sha256[:2]}/{sha256}"


def read(department: UUID, sha256: str) -> bytes:
    name = name_of(department, sha256)
    try:
        with default_storage.open(name) as file:
            content = bytes(file.read())
    except OSError as error:
        if not (isinstance(error, FileNotFoundError) or error.errno in UNREADABLE):
            raise
        content = None
    if content is None or hashlib.sha256(content).hexdigest() != sha256:
        damage_notes.note(department, sha256)
        raise DamagedPhoto(name, missing=content is None)
    return content


def is_sound(department: UUID, sha256: str) -> bool:
    """A study's photo that came without an image has no hash, and no file to be damaged."""
    try:
        return not sha256 or bool(read(department, sha256))
    except DamagedPhoto:
        return False


def destroy(department: UUID, hashes: Iterable[str]) -> None:
    for sha256 in hashes:
        default_storage.delete(name_of(department, sha256))
        damage_notes.forget(department, sha256)


def keep(department: UUID, image: Image) -> None:
    """Called directly only by the child processes of a `writing` block."""
    default_storage.save(name_of(department, image.original_sha256), ContentFile(image.original))
    default_storage.save(name_of(department, image.shown_sha256), ContentFile(image.shown))


@contextmanager
def keeping(department: UUID, image: Image) -> Iterator[None]:
    """For an operation that records one image inside the block."""
    with writing(department) as keep_image, transaction.atomic():
        keep_image(image)
        yield


@contextmanager
def writing(department: UUID) -> Iterator[Keep]:
    """Yields the function that stores an image. What no record names at the end is removed."""
    marker, names = _writers(department) / f"{uuid4()}.writing", set[str]()

    def keep_image(image: Image) -> None:
        names.update(name_of(department, h) for h in (image.original_sha256, image.shown_sha256))
        keep(department, image)

    try:
        with _lock(department, fcntl.LOCK_SH):
            write_durably(marker, [])
            yield keep_image
    except BaseException:
        # The failure may be of the database or the disk themselves. The marker stays in any case.
        with suppress(DatabaseError, OSError):
            _remove_strays(department, names)
        raise
    with suppress(BlockingIOError):
        _remove_strays(department, names)
        transaction.on_commit(lambda: marker.unlink(missing_ok=True))


def sweep(department: UUID) -> None:
    """Remove every file that no record names. It gives way to a writer, and then stays due."""
    with suppress(BlockingIOError):
        with _alone(department):
            markers = _markers(department)
        named = needed(department)
        strays = [name for name in _stored(department) if Path(name).name not in named]
        _remove_strays(department, strays)
        for marker in markers:
            marker.unlink(missing_ok=True)
        (_writers(department) / "swept").touch()


def interrupted(department: UUID) -> bool:
    """Whether a writer may have left strays."""
    return bool(_markers(department))


def sweep_if_due(department: UUID) -> None:
    """A sweep lists every file, so it waits for a reason: a failed writer, or a day gone by."""
    swept = _writers(department) / "swept"
    recent = swept.exists() and time.time() - swept.stat().st_mtime < SECONDS_BETWEEN_SWEEPS
    if interrupted(department) or not recent:
        sweep(department)


def sweep_all_due() -> None:
    known = dict(Department.objects.values_list("id", "awaiting_journal"))
    # A department that was made in a failed transaction has files and a marker, but no row.
    marked = {UUID(marker.parent.name) for marker in _writers_home().glob("*/*.writing")}
    for department in marked | set(known):
        if not known.get(department):
            sweep_if_due(department)


def _remove_strays(department: UUID, names: Collection[str]) -> None:
    """Raises BlockingIOError while a writer is at work, as it may be about to record one."""
    if strays := names and _strays(department, names):
        with transaction.atomic():
            # A writer that has left its block holds the chain until its events are committed.
            Chain.objects.select_for_update().filter(id=department).first()
            with _alone(department):
                for name in _strays(department, strays):
                    default_storage.delete(name)


def _strays(department: UUID, names: Collection[str]) -> list[str]:
    named = needed(department, among=[Path(name).name for name in names])
    return [name for name in names if Path(name).name not in named]


def needed(department: UUID, among: Collection[str] | None = None) -> set[str]:
    """Whatever kind of record keeps images lists all that it needs in a `files` column."""
    hashes, wanted = set[str](), list(among or ())
    for model in apps.get_models():
        if not hasattr(model, "files"):
            continue
        rows = model._base_manager.filter(department=department).values_list("files", flat=True)
        if among is None or len(wanted) > MOST_LOOKED_UP:
            hashes.update(chain.from_iterable(rows.iterator()))
            continue
        # Asked for dozens at once, or through a cursor, PostgreSQL reads the whole table.
        for at in range(0, len(wanted), 2):
            hashes.update(chain.from_iterable(rows.filter(holding(wanted[at : at + 2]))))
    return hashes


def holding(hashes: Collection[str] | None) -> Q:
    """The records that name any of these files, and perhaps others."""
    if hashes is None or len(hashes) > MOST_LOOKED_UP:
        return Q()
    return Q(files__overlap=list(hashes))


def _stored(department: UUID) -> Iterator[str]:
    yield from default_storage.hidden(str(department))  # type: ignore[attr-defined]
    for folder in _listed(str(department))[0]:
        path = f"{department}/{folder}"
        yield from (f"{path}/{name}" for name in _listed(path)[1])


def _listed(folder: str) -> tuple[list[str], list[str]]:
    try:
        return default_storage.listdir(folder)
    except FileNotFoundError:
        return [], []


def _alone(department: UUID) -> AbstractContextManager[None]:
    return _lock(department, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def _lock(department: UUID, mode: int) -> Iterator[None]:
    """On a file, so that it outlasts a lost database connection, and dies with its process."""
    _writers(department).mkdir(parents=True, exist_ok=True)
    with (_writers(department) / "lock").open("a+") as file:
        fcntl.flock(file, mode)
        yield


def _markers(department: UUID) -> list[Path]:
    return list(_writers(department).glob("*.writing"))


def _writers(department: UUID) -> Path:
    return _writers_home() / str(department)


def _writers_home() -> Path:
    return Path(settings.HOME, "writers")
