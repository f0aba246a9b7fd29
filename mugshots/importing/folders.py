"""The files in a folder or a ZIP. Nothing is ever unpacked to disk."""

import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from ledger.refusals import Invalid
from mugshots.core.photo_kinds import PhotoKind
from mugshots.images import MAX_BYTES
from mugshots.importing.photo_labels import kind_of_whole

MAX_FILES = 2_000_000
MAX_UNPACKED_BYTES = 500 * 2**30
_LITTER = re.compile(r"(^|/)(\.[^/]|__MACOSX/|Thumbs\.db$|desktop\.ini$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class File:
    # Its path inside the folder or archive, with forward slashes.
    name: str
    read: Callable[[], bytes]
    taken_on: date | None = None
    # What its source says that it shows. If nothing, its name and folders are left to tell.
    kind: PhotoKind | None = None


@contextmanager
def files_in(path: Path) -> Iterator[list[File]]:
    """In order of name, without what operating systems leave about."""
    if path.is_dir():
        root = path.resolve()
        found = ((each.relative_to(root).as_posix(), each) for each in sorted(root.rglob("*")))
        kind = kind_of_whole(root.name)
        yield [
            File(name, partial(read_loose, each, root), kind=kind)
            for name, each in found
            if _is_file(each) and not is_litter(name)
        ]
        return
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError, struct.error) as error:
        raise Invalid("The photos must be a folder or a whole ZIP file.", field="photos") from error
    with archive:
        yield _members(archive)


def is_litter(name: str) -> bool:
    return bool(_LITTER.search(name))


def _is_file(path: Path) -> bool:
    """One that cannot be looked at counts, so that reading it reports why."""
    try:
        return path.is_file()
    except OSError:
        return True


def read_loose(path: Path, root: Path) -> bytes:
    if not path.resolve().is_relative_to(root):
        raise Invalid("It is a link to a file outside the folder.")
    try:
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise Invalid(f"It cannot be read: {error.strerror}.") from error


def _members(archive: zipfile.ZipFile) -> list[File]:
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(m.file_size for m in members) > MAX_UNPACKED_BYTES:
        raise Invalid(
            f"A ZIP may hold at most {MAX_FILES:,} files and {MAX_UNPACKED_BYTES // 2**30} GB.",
            field="photos",
        )
    filled = [member for member in members if member.file_size]
    if filled and all(map(_is_locked, filled)):
        raise Invalid("The ZIP has a password. Send it without one.", field="photos")
    files = []
    for member in members:
        name = member.filename.replace("\\", "/").removeprefix("./")
        if re.match(r"/|[a-zA-Z]:", name) or ".." in name.split("/"):
            raise Invalid(f"The ZIP holds a path that leaves its folder: {name}", field="photos")
        if name and not name.endswith("/") and not is_litter(name):
            files.append(File(name, partial(_read_member, archive, member)))
    return sorted(files, key=lambda file: file.name)


def _is_locked(member: zipfile.ZipInfo) -> bool:
    return bool(member.flag_bits & 1)


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    _check_size(member.file_size)
    if _is_locked(member):
        raise Invalid("It has a password inside the ZIP. Send it without one.")
    try:
        with archive.open(member) as file:
            # With a size, so that a member that understates its own cannot fill memory.
            return file.read(MAX_BYTES + 1)
    except NotImplementedError as error:
        raise Invalid("The ZIP uses an unusual compression. Make it with Deflate.") from error
    except Exception as error:
        # zipfile lets through whatever its decompressors and its header parsing raise.
        raise Invalid("It is damaged inside the ZIP.") from error


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Invalid(f"It is larger than {MAX_BYTES // 2**20} MB.")
