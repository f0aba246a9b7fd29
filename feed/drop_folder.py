"""The folder that a jail system writes to. Nothing in it can lead to a file outside it."""

import fcntl
import os
import re
import signal
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import IO

from django.conf import settings

from accounts.models import Department
from ledger.refusals import Invalid

MAX_DEPTH = 16
_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
# Where a lease is refused whether or not anyone writes.
_REMOTE = ("nfs", "cifs", "smb", "fuse", "9p", "virtiofs", "ceph")
_TEMPORARY = re.compile(
    r"(^|/)([.~]|te?mp/)|~$"
    r"|\.(te?mp|part|partial|filepart|crdownload|download|uploading|in_?progress|incomplete"
    r"|lock|lck|swp|_copying_)(\.\d+)?(/|$)",
    re.IGNORECASE,
)


class Changed(Exception):
    """The file is no longer as it was listed."""


@dataclass(frozen=True)
class Dropped:
    # Its path inside the folder.
    name: str
    status: os.stat_result

    @property
    def version(self) -> tuple[int, ...]:
        """With the time of the last change to the inode, which no copying program can set."""
        status = self.status
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    @property
    def modified(self) -> datetime:
        return datetime.fromtimestamp(min(max(self.status.st_mtime, 0), 2**33), UTC)

    @property
    def is_plain(self) -> bool:
        """A second hard link may be the name of someone else's file."""
        return stat.S_ISREG(self.status.st_mode) and self.status.st_nlink == 1

    @property
    def is_temporary(self) -> bool:
        return bool(_TEMPORARY.search(self.name))

    def require(self, now: os.stat_result) -> None:
        if Dropped(self.name, now).version != self.version:
            raise Changed


@dataclass
class Listing:
    files: list[Dropped] = field(default_factory=list)
    empty_folders: list[Dropped] = field(default_factory=list)
    unread_folders: int = 0


def path_of(department: Department) -> Path:
    return Path(settings.FEED_ROOT, department.slug)


class DropFolder:
    def __init__(self, department: Department) -> None:
        self.path = path_of(department)

    def listing(self) -> Listing:
        real, home = self.path.resolve(), Path(settings.HOME).resolve()
        if self.path.is_symlink():
            raise Invalid("The folder is a link, which is not followed.")
        if real.parent == home or home.is_relative_to(real):
            raise Invalid("The folder holds Mugbook's own files. Change MUGBOOK_FEED_ROOT.")
        self.path.mkdir(mode=0o770, parents=True, exist_ok=True)
        found = Listing()
        self._list(PurePosixPath(), found)
        return found

    def _list(self, folder: PurePosixPath, found: Listing) -> None:
        with self._entered(folder) as descriptor, os.scandir(descriptor) as entries:
            inside = [*filter(None, (_described(folder, entry) for entry in entries))]
            if folder.parts and not inside:
                found.empty_folders.append(Dropped(str(folder), os.fstat(descriptor)))
        for each in inside:
            if not stat.S_ISDIR(each.status.st_mode):
                found.files.append(each)
            elif len(folder.parts) >= MAX_DEPTH:
                found.unread_folders += 1
            # The folder may be a volume of its own, or the home of an SFTP account.
            elif each.name not in ("lost+found", ".ssh"):
                try:
                    self._list(PurePosixPath(each.name), found)
                except OSError:
                    found.unread_folders += 1

    @contextmanager
    def opened(self, dropped: Dropped) -> Iterator[IO[bytes]]:
        path = PurePosixPath(dropped.name)
        with self._entered(path.parent) as folder:
            flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            descriptor = os.open(path.name, flags, dir_fd=folder)
        with os.fdopen(descriptor, "rb") as file:
            dropped.require(os.fstat(descriptor))
            yield file

    def remove(self, dropped: Dropped) -> None:
        """Unless another has taken its name."""
        path = PurePosixPath(dropped.name)
        with self._entered(path.parent) as folder:
            dropped.require(os.stat(path.name, dir_fd=folder, follow_symlinks=False))
            remove = os.rmdir if stat.S_ISDIR(dropped.status.st_mode) else os.unlink
            remove(path.name, dir_fd=folder)

    @contextmanager
    def _entered(self, folder: PurePosixPath) -> Iterator[int]:
        """Step by step, since a folder may have been swapped for a link since it was listed."""
        with ExitStack() as stack:
            descriptor = os.open(self.path, _FOLDER)
            stack.callback(os.close, descriptor)
            for part in folder.parts:
                descriptor = os.open(part, _FOLDER, dir_fd=descriptor)
                stack.callback(os.close, descriptor)
            yield descriptor


def _described(folder: PurePosixPath, entry: os.DirEntry[str]) -> Dropped | None:
    try:
        return Dropped(str(folder / entry.name), entry.stat(follow_symlinks=False))
    except FileNotFoundError:
        return None


def has_writer(file: IO[bytes]) -> bool | None:
    """Whether a program has it open to write. Linux tells its owner alone, so None is common."""
    if sys.platform != "linux":
        return None
    try:
        # Whoever opens it during the lease would otherwise end this process, by SIGIO.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        return None if _is_remote(os.fstat(file.fileno()).st_dev) else True
    except OSError:
        return None
    return False


def _is_remote(device: int) -> bool:
    mounts = Path("/proc/self/mountinfo").read_text(errors="replace").splitlines()
    number = f"{os.major(device)}:{os.minor(device)}"
    own = (line for line in mounts if line.split()[2] == number)
    return any(line.partition(" - ")[2].startswith(_REMOTE) for line in own)
