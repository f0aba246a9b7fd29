"""Mugbook's own folder for a department's feed: photos that wait for their rows, and scratch."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from uuid import UUID

from django.conf import settings
from pydantic import TypeAdapter

from ledger.files import write_durably
from ledger.registry import Value


class WaitingPhoto(Value):
    id: str
    # Its path in the watched folder or the ZIP.
    name: str
    sha256: str
    arrived_at: datetime
    # Where and when it appeared: the watched folder, then each folder or ZIP down to its own.
    deliveries: tuple[str, ...]


class Sighting(Value):
    """Of one version of one file in the watched folder."""

    since: datetime
    # The position of the department's newest order at that time.
    order: int
    taken: bool = False


_SIGHTINGS = TypeAdapter(dict[str, Sighting])


@dataclass(frozen=True)
class WaitingRoom:
    department: UUID

    @property
    def path(self) -> Path:
        return Path(settings.HOME, "waiting", str(self.department))

    def keep(self, photo: WaitingPhoto, content: bytes) -> None:
        """One file holds both, so that neither is ever there without the other."""
        write_durably(self._file(photo), [photo.model_dump_json().encode(), b"\n", content])

    def photos(self) -> Iterator[WaitingPhoto]:
        for path in self.path.glob("*.photo"):
            try:
                with path.open("rb") as file:
                    yield WaitingPhoto.model_validate_json(file.readline())
            except FileNotFoundError:
                continue

    def content(self, photo: WaitingPhoto) -> bytes:
        return self._file(photo).read_bytes().partition(b"\n")[2]

    def drop(self, photo: WaitingPhoto) -> None:
        self._file(photo).unlink(missing_ok=True)

    def _file(self, photo: WaitingPhoto) -> Path:
        return self.path / f"{photo.id}.photo"

    def sightings(self) -> dict[str, Sighting]:
        """By keyed hash, so that they hold no name."""
        path = self.path / "sightings.json"
        return _SIGHTINGS.validate_json(path.read_bytes()) if path.exists() else {}

    def note(self, sightings: dict[str, Sighting]) -> None:
        if sightings != self.sightings():
            write_durably(self.path / "sightings.json", [_SIGHTINGS.dump_json(sightings)])

    def scratch(self, name: str) -> Path:
        return self.path / f"{name}.scratch"

    def drop_scratch(self) -> None:
        """With whatever drafts a killed worker left."""
        for path in self.path.glob("*"):
            if path.suffix not in (".photo", ".json"):
                path.unlink(missing_ok=True)
