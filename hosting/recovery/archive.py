"""A backup file: a plain tar archive whose members each carry their SHA-256."""

import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from ledger.files import durable
from ledger.refusals import Conflict, Invalid

# The last member, since a tar file cut between two members looks whole.
END = "end"
Add = Callable[[str, IO[bytes] | bytes], None]


@contextmanager
def writing(path: Path) -> Iterator[Add]:
    """The file appears, readable by its owner alone, only once it is whole and on disk."""
    if path.exists():
        raise Conflict(f"{path} exists already. Name a new file.")
    with durable(path) as draft, tarfile.open(fileobj=draft, mode="w") as tar:

        def add(name: str, content: IO[bytes] | bytes) -> None:
            file = BytesIO(content) if isinstance(content, bytes) else content
            file.seek(0)
            member = tarfile.TarInfo(name)
            member.pax_headers = {"comment": _digest(file)}
            member.size, member.mode = file.tell(), 0o600
            file.seek(0)
            tar.addfile(member, file)
            _forget_members(tar)

        yield add
        add(END, b"")


def check(path: Path) -> None:
    """Read it all, so that a damaged backup is refused before anything is written."""
    last = ""
    try:
        for member, file in _members(path):
            last, parts = member.name, PurePosixPath(member.name).parts
            if (
                ".." in parts
                or last.startswith("/")
                or member.pax_headers.get("comment") != _digest(file)
            ):
                raise Invalid(f"{path} is damaged: {last} does not match its checksum.")
    except tarfile.TarError as error:
        raise Invalid(f"{path} is cut short, or is no Mugbook backup.") from error
    if last != END:
        raise Invalid(f"{path} is cut short.")


def under(path: Path, folder: str) -> Iterator[tuple[str, IO[bytes]]]:
    """The members of one folder, which stand together, by their names inside it."""
    started = False
    for member, file in _members(path):
        top, _, name = member.name.partition("/")
        if top == folder:
            started = True
            yield name, file
        elif started:
            return


def _members(path: Path) -> Iterator[tuple[tarfile.TarInfo, IO[bytes]]]:
    with tarfile.open(path, "r:") as tar:
        while member := tar.next():
            file = tar.extractfile(member) if member.isreg() else None
            yield member, file or BytesIO()
            _forget_members(tar)


def _forget_members(tar: tarfile.TarFile) -> None:
    """tarfile keeps every header, which at millions of photos is gigabytes."""
    tar.members.clear()  # type: ignore[attr-defined]


def _digest(file: IO[bytes]) -> str:
    digest = sha256()
    while chunk := file.read(2**20):
        digest.update(chunk)
    return digest.hexdigest()
