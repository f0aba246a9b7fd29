from typing import Any

from ledger.registry import Record, projects
from witnesses.events import suspects as events
from witnesses.models import Perpetrator, Suspect


@projects(events.SuspectNamed)
def suspect_named(record: Record[events.SuspectNamed]) -> None:
    columns = dict(record.event)
    perpetrator = Perpetrator.objects.get(id=columns.pop("perpetrator"))
    Suspect.objects.create(
        **Suspect.origin(record), **columns, perpetrator=perpetrator, case_id=perpetrator.case_id
    )
    _set_photo(record, {})


@projects(events.SuspectPhotoReplaced)
def suspect_photo_replaced(record: Record[events.SuspectPhotoReplaced]) -> None:
    _set_photo(record, {"framing": None, "looks": {}})


@projects(events.SuspectPhotoReframed)
def suspect_photo_reframed(record: Record[events.SuspectPhotoReframed]) -> None:
    _set_photo(record, {"framing": record.event.framing.model_dump()})


@projects(events.SuspectRated)
def suspect_rated(record: Record[events.SuspectRated]) -> None:
    Suspect.objects.filter(id=record.stream).update(looks=record.event.looks)


@projects(events.SuspectPhotoExpunged)
def suspect_photo_expunged(record: Record[events.SuspectPhotoExpunged]) -> None:
    """Past pages still need any earlier, different photo."""
    suspect = Suspect.objects.get(id=record.stream)
    files = sorted(set(suspect.files) - {suspect.original_sha256, suspect.shown_sha256})
    Suspect.objects.filter(id=suspect.id).update(original_sha256="", shown_sha256="", files=files)


@projects(events.SuspectCleared)
def suspect_cleared(record: Record[events.SuspectCleared]) -> None:
    Suspect.objects.filter(id=record.stream).update(cleared=True)


def _set_photo(record: Record[Any], columns: dict[str, Any]) -> None:
    hashes = record.event.model_dump(include={"original_sha256", "shown_sha256"})
    row = Suspect.objects.filter(id=record.stream)
    files = sorted({*row.get().files, *hashes.values()} - {""})
    row.update(**hashes, **columns, files=files)
