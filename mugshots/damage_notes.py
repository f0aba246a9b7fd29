"""The photo files that were last found missing or altered, for Health and the banner.

They are notes in the home folder and not rows, because a file may be found damaged inside a
read-only transaction, or one that is then rolled back.
"""

from contextlib import suppress
from pathlib import Path
from uuid import UUID

from django.conf import settings


def note(department: UUID, sha256: str) -> None:
    # A full disk must not turn a placeholder into an error.
    with suppress(OSError):
        _folder(department).mkdir(parents=True, exist_ok=True)
        (_folder(department) / sha256).touch()


def forget(department: UUID, sha256: str) -> None:
    (_folder(department) / sha256).unlink(missing_ok=True)


def noted(department: UUID) -> list[str]:
    return sorted(path.name for path in _folder(department).glob("*"))


def any_noted(department: UUID) -> bool:
    return any(_folder(department).glob("*"))


def _folder(department: UUID) -> Path:
    return Path(settings.HOME, "damaged", str(department))
