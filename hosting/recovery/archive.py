"""A backup file: a tar archive whose members each carry their SHA-256. It may be encrypted."""

import tarfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from hosting.recovery import encryption
from ledger.files import durable
from ledger.refusals import Conflict, Invalid

# In the order in which they are written.
FOLDERS = ("about", "keys", "checkpoints", "journal", "tables", "files")
# The last member, since a tar file cut between two members looks whole.
END = "end"
BUFFER = 2**16
Add = Callable[[str, IO[bytes] | bytes], None]


@contextmanager
def writing(path: Path, recipients: Sequence[str] = ()) -> Iterator[Add]:
    """The file appears, readable by its owner alone, only once it is whole and on disk."""
    if path.exists():
        raise Conflict(f"{path} exists already. Name a new file.")
    with (
        durable(path) as draft,
        encryption.encrypting(draft, recipients) as plain,
        tarfile.open(fileobj=plain, mode="w|", bufsize=BUFFER) as tar,
    ):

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


@dataclass(frozen=True)
class Backup:
    """It is read as a stream each time, so that nothing decrypted is put on a disk."""

    path: Path
    # The file of a private key, for an encrypted one.
    identity: Path | None = None

    def check(self) -> None:
        """Read it all, so that a damaged backup is refused before anything is written."""
        last = ""
        try:
            for member, file in self._members():
                last, parts = member.name, PurePosixPath(member.name).parts
                if (
                    ".." in parts
                    or last.startswith("/")
                    or member.pax_headers.get("comment") != _digest(file)
                ):
                    raise Invalid(f"{self.path} is damaged: {last} does not match its checksum.")
        except tarfile.TarError as error:
            raise Invalid(f"{self.path} is cut short, damaged, or no Mugbook backup.") from error
        if last != END:
            raise Invalid(f"{self.path} is cut short.")

    def under(self, folder: str) -> Iterator[tuple[str, IO[bytes]]]:
        """The members of one folder, which stand together, by their names inside it."""
        for member, file in self._members():
            top, _, name = member.name.partition("/")
            if top == folder:
                yield name, file
            elif top not in FOLDERS[: FOLDERS.index(folder)]:
                return

    def _members(self) -> Iterator[tuple[tarfile.TarInfo, IO[bytes]]]:
        with (
            encryption.decrypting(self.path, self.identity) as plain,
            tarfile.open(fileobj=plain, mode="r|", bufsize=BUFFER) as tar,
        ):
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
