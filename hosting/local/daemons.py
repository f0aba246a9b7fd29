"""Running a server's program in a folder, and knowing afterwards whether it still runs.

A process id in a file may be stale, or a copy of another installation's, so none is believed.
A server holds a lock on its own folder for as long as any of its processes lives, and the
kernel says which process is behind its socket.
"""

import fcntl
import os
import pwd
import socket
import struct
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hosting.local.home import is_root
from hosting.local.programs import programs_folder

# A server starts inside its folder, but once it has dropped root it cannot walk down to it.
OWN_FOLDER = "/proc/self/cwd"
_CREDENTIALS = struct.Struct("3i")


@contextmanager
def opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def claimed(folder: Path) -> Iterator[int | None]:
    """The lock for a new server to inherit, or None while another holds it."""
    with opened(folder) as descriptor:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            free = True
        except BlockingIOError:
            free = False
        yield descriptor if free else None


def in_use(folder: Path) -> bool:
    with claimed(folder) as claim:
        return claim is None


def wait_until_free(folder: Path, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while in_use(folder) and time.monotonic() < deadline:
        time.sleep(0.02)


def listener(address: Path) -> int | None:
    """The id of the process that listens there. It is 0 if that is in another container."""
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        if probe.connect_ex(str(address)):
            return None
        found = probe.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
    return int(_CREDENTIALS.unpack(found)[0])


def spawn(
    program: str,
    arguments: Sequence[str],
    *,
    folder: Path,
    logs: Path,
    inherits: Sequence[int],
    secret_input: str = "",
) -> subprocess.Popen[bytes]:
    """`secret_input` is its standard input, since any user can read a command line."""
    with (logs / f"{program}.log").open("ab") as log:
        process = subprocess.Popen(
            [programs_folder() / program, *arguments],
            cwd=folder,
            env={"PATH": os.defpath, "LC_ALL": "C"},
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            pass_fds=inherits,
            # Ctrl-C must reach the command first, so that it can stop things in order.
            start_new_session=True,
            **_account(),
        )
    assert process.stdin
    with process.stdin:
        process.stdin.write(secret_input.encode())
    return process


def hand_over(path: Path) -> None:
    """With all that it holds, since root's copy of a home belongs to root."""
    if (account := _account()) and path.stat().st_uid != account["user"]:
        for each in path.rglob("*"):
            os.chown(each, account["user"], account["group"], follow_symlinks=False)
        os.chown(path, account["user"], account["group"])


def _account() -> dict[str, Any]:
    """Popen's arguments for dropping root, which PostgreSQL refuses to run as."""
    if not is_root():
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
