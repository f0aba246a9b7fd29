"""Keeping former names and the search's index in step, once for all the events of an append."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q

from ledger.registry import Record, projects_last
from mugshots.bulk_sql.lookups import fetch_values
from mugshots.events import photos
from mugshots.events import records as events
from mugshots.events.orders import RecordsSealed, RecordsUnsealed
from mugshots.models import Booking, Photo
from mugshots.search import former_names, index

_OF_OFFENDERS = (*events.OFFENDER_CORRECTIONS, events.OffenderReopened, events.ReopeningEnded)
_OF_BOOKINGS = (*events.BOOKING_CORRECTIONS, events.PersonStated)
_ORDERS = (RecordsSealed, RecordsUnsealed)
_PHOTO_ADDITIONS = (photos.PhotoAdded, photos.LabelledPhotoAdded)
_PHOTO_CHANGES = (photos.PhotoRedated, photos.PhotoMoved)


@projects_last(
    *(events.OffenderRegistered, *_OF_OFFENDERS, *events.BOOKING_RECORDINGS, *_OF_BOOKINGS),
    *(*_ORDERS, *_PHOTO_ADDITIONS, *_PHOTO_CHANGES, photos.PhotoLeft),
)
def people_changed(records: Sequence[Record[Any]]) -> None:
    def of(*types: type) -> list[Record[Any]]:
        wanted = set(types)
        return [record for record in records if type(record.event) in wanted]

    def streams(*types: type) -> set[UUID]:
        return {record.stream for record in of(*types)}

    department, corrected = records[0].chain, streams(*_OF_OFFENDERS)
    former_names.refresh(department, corrected)

    # Whether a booking with no date is a juvenile's goes by its first photo.
    redated = fetch_values(Photo, "id", streams(*_PHOTO_CHANGES), ["booking_id"])
    pictured = streams(photos.PhotoLeft) | {row.booking_id for row in redated}
    pictured |= {each.event.booking for each in of(*_PHOTO_ADDITIONS) if each.event.taken_on}
    undated = fetch_values(Booking, "id", pictured, ["id"], Q(booked_on=None))

    bookings = streams(*_OF_BOOKINGS) | {row.id for row in undated}
    bookings.update(*(each.event.bookings for each in of(*_ORDERS)))
    offenders = corrected | streams(events.OffenderRegistered)
    offenders |= {each.event.offender for each in of(*events.BOOKING_RECORDINGS)}
    index.refresh(department, index.holders_of(offenders, bookings))
