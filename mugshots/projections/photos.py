from collections.abc import Sequence
from typing import Any

from django.db.models import F, Func, Value

from ledger.postgres import copy_rows
from ledger.registry import Record, projects, projects_many
from mugshots import events
from mugshots.events.photos import LabelledPhotoAdded, PhotoRelabelled
from mugshots.models import Photo


@projects_many(events.PhotoAdded, LabelledPhotoAdded)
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


@projects(PhotoRelabelled)
def photo_relabelled(record: Record[PhotoRelabelled]) -> None:
    Photo.with_sealed.filter(id=record.stream).update(kind=record.event.kind)


@projects(events.PhotoRedated)
def photo_redated(record: Record[events.PhotoRedated]) -> None:
    Photo.with_sealed.filter(id=record.stream).update(taken_on=record.event.taken_on)


@projects(events.PhotoWithdrawn, events.PhotoReinstated)
def photo_withdrawn_or_reinstated(record: Record[Any]) -> None:
    withdrawn = isinstance(record.event, events.PhotoWithdrawn)
    Photo.with_sealed.filter(id=record.stream).update(withdrawn=withdrawn)


@projects(events.PhotoMoved)
def photo_moved(record: Record[events.PhotoMoved]) -> None:
    Photo.with_sealed.filter(id=record.stream).update(booking=record.event.booking)


@projects(events.PhotoReframed)
def photo_reframed(record: Record[events.PhotoReframed]) -> None:
    shown = record.event.shown_sha256
    Photo.with_sealed.filter(id=record.stream).update(
        shown_sha256=shown,
        framing=record.event.framing.model_dump(),
        files=Func(F("files"), Value(shown), function="array_append"),
    )
