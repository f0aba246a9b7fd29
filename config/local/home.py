"""The folder of a local installation, and the secrets generated for it."""

import fcntl
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SECRETS = ("django", "signing", "database-owner", "database-app", "broker")


class LocalError(Exception):
    """A local installation cannot start. The message says what to do about it."""


def is_root() -> bool:
    return os.geteuid() == 0


def home_folder() -> Path:
    if named := os.environ.get("MUGBOOK_HOME"):
        return Path(named).expanduser().resolve()
    if is_root() and sys.platform == "linux":
        return Path("/var/lib/mugbook")
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "mugbook"


def prepare_home(home: Path) -> None:
    """Create whatever is missing. Each part is private, whatever the mode of `home` itself."""
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in ("secrets", "photos", "checkpoints", "journal", "logs", "run"):
            (home / part).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise LocalError(
            f"Cannot keep data in {home}: {error.strerror}. Set MUGBOOK_HOME to another folder."
        ) from error
    for name in SECRETS:
        ensure_secret(home, name)


def ensure_secret(home: Path, name: str) -> str:
    with locked(home / "run/secrets.lock"):
        if not read_secret(home, name):
            descriptor = os.open(home / "secrets" / name, os.O_WRONLY | os.O_CREAT, 0o600)
            with os.fdopen(descriptor, "w") as file:
                file.write(secrets.token_hex(32))
                file.flush()
                os.fsync(descriptor)
    return read_secret(home, name)


def read_secret(home: Path, name: str) -> str:
    """Empty where there is no installation: commands such as `evaluate` need none."""
    try:
        return (home / "secrets" / name).read_text().strip()
    except OSError:
        return ""


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield
