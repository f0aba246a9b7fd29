from collections.abc import Sequence
from typing import Any

from django.db.models import F, Func, Value

from ledger.postgres import copy_rows
from ledger.registry import Record, projects, projects_many
from mugshots.events import photos as events
from mugshots.models import Photo


@projects_many(events.PhotoAdded, events.LabelledPhotoAdded)
def photos_added(records: Sequence[Record[events.PhotoAdded]]) -> None:
    copy_rows(
        Photo,
        [
            Photo.origin(r)
            | {"booking_id": r.event.booking, "withdrawn": False}
            | {"files": list(filter(None, [r.event.original_sha256, r.event.shown_sha256]))}
            | r.event.model_dump(mode="json", exclude={"booking"})
            for r in records
        ],
    )


@projects(events.PhotoRelabelled, events.PhotoRedated, events.PhotoMoved)
def photo_corrected(record: Record[Any]) -> None:
    columns = record.event.model_dump(include={"kind", "taken_on", "booking"})
    Photo.with_sealed.filter(id=record.stream).update(**columns)


@projects(events.PhotoWithdrawn, events.PhotoReinstated)
def photo_withdrawn_or_reinstated(record: Record[Any]) -> None:
    withdrawn = isinstance(record.event, events.PhotoWithdrawn)
    Photo.with_sealed.filter(id=record.stream).update(withdrawn=withdrawn)


@projects(events.PhotoReframed)
def photo_reframed(record: Record[events.PhotoReframed]) -> None:
    shown = record.event.shown_sha256
    Photo.with_sealed.filter(id=record.stream).update(
        shown_sha256=shown,
        framing=record.event.framing.model_dump(),
        files=Func(F("files"), Value(shown), function="array_append"),
    )
