"""The folder of a local installation, and the secrets generated for it."""

import fcntl
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.files import write_durably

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


def prepare_home(home: Path, *, generate_secrets: bool = True) -> None:
    """Create whatever is missing. Each part is private, whatever the mode of `home` itself."""
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        for part in ("secrets", "photos", "checkpoints", "journal", "logs", "run"):
            (home / part).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise LocalError(
            f"Cannot keep data in {home}: {error.strerror}. Set MUGBOOK_HOME to another folder."
        ) from error
    for name in SECRETS if generate_secrets else ():
        ensure_secret(home, name)


def ensure_secret(home: Path, name: str) -> str:
    with locked(home / "run/secrets.lock"):
        if not read_secret(home, name):
            write_secret(home, name, secrets.token_hex(32))
    return read_secret(home, name)


def write_secret(home: Path, name: str, value: str) -> None:
    write_durably(home / "secrets" / name, [value.encode()])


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
