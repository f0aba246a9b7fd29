"""The folder of a local installation, and the secrets generated for it."""

import fcntl
import os
import secrets
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.files import write_durably

# With the variable that takes each one's place. A backup holds these, and none of the passwords.
KEYS = {"django": "MUGBOOK_SECRET_KEY", "signing": "MUGBOOK_SIGNING_KEY"}
PASSWORDS = ("database-owner", "database-app", "broker")
NEW_PASSWORDS = "`mugbook new_passwords` replaces the passwords of the database and the broker."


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
        for part in (
            "secrets",
            "photos",
            "checkpoints",
            "journal",
            "damaged",
            "logs",
            "run",
            "tmp",
        ):
            (home / part).mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise LocalError(
            f"Cannot keep data in {home}: {error.strerror}. Set MUGBOOK_HOME to another folder."
        ) from error


def secrets_in_use(home: Path) -> set[str]:
    """Those on which something in this folder already depends."""
    if (home / "postgres").exists():
        return {*KEYS, *PASSWORDS}
    stored = any(any((home / part).iterdir()) for part in ("photos", "checkpoints", "journal"))
    return set(KEYS) if stored else set()


def provide_secrets(home: Path, names: Collection[str], *, in_use: Collection[str]) -> None:
    """Generate those that are missing. One in use is lost, and a new one would not replace it."""
    with locked(home / "run/secrets.lock"):
        missing = [name for name in names if not read_secret(home, name)]
        if lost := [name for name in missing if name in in_use]:
            raise LocalError(_lost(home, lost))
        for name in missing:
            write_secret(home, name, new_secret())


def _lost(home: Path, names: Collection[str]) -> str:
    files = ", ".join(str(home / "secrets" / name) for name in names)
    said = [f"This installation has data, but these are missing, empty or unreadable: {files}."]
    said += [
        f"To get `{name}` from a backup: tar -xOf BACKUP keys/{name} > secrets/{name}."
        for name in names
        if name not in PASSWORDS
    ]
    return " ".join([*said, NEW_PASSWORDS] if set(names) & set(PASSWORDS) else said)


def new_secret() -> str:
    return secrets.token_hex(32)


def write_secret(home: Path, name: str, value: str) -> None:
    write_durably(home / "secrets" / name, [value.encode()])


def read_secret(home: Path, name: str) -> str:
    """Empty where there is no installation: commands such as `evaluate` need none."""
    try:
        return (home / "secrets" / name).read_text().strip()
    except (OSError, UnicodeError):
        return ""


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def only_one_up(home: Path) -> Iterator[None]:
    """A record lock, which a forked child does not inherit: it ends with this very process."""
    with (home / "run/up.lock").open("a") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise LocalError(
                f"Mugbook is already running from {home}. "
                "Stop it first, or set MUGBOOK_HOME to another folder."
            ) from error
        yield
