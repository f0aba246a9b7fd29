"""Temporary files stay in the home folder, where there is room and no system cleaner comes."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hosting.local.home import locked


@contextmanager
def scratch_folder(home: Path) -> Iterator[None]:
    """Make a new folder this command's TMPDIR, and remove those that killed commands left."""
    with locked(home / "run/scratch.lock"):
        for other in (home / "tmp").iterdir():
            with suppress(OSError), (other / "lock").open("a") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                shutil.rmtree(other)
        folder = Path(tempfile.mkdtemp(dir=home / "tmp"))
        lock = (folder / "lock").open("a")
        fcntl.flock(lock, fcntl.LOCK_EX)
    # `serve` replaces this process with a server, which goes on using the folder.
    os.set_inheritable(lock.fileno(), True)
    os.environ["TMPDIR"] = tempfile.tempdir = str(folder)
    with lock:
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
