"""Keeping former names and the search's index in step. This runs after the handlers of records."""

from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

from django.db.models import Q

from ledger.registry import Record, projects, projects_many
from mugshots.bulk_sql.lookups import fetch_values
from mugshots.events import photos
from mugshots.events import records as events
from mugshots.events.orders import RecordsSealed, RecordsUnsealed
from mugshots.models import Booking, Photo
from mugshots.search import former_names, index


def _streams(records: Sequence[Record[Any]]) -> set[UUID]:
    return {record.stream for record in records}


@projects_many(events.OffenderRegistered)
def offenders_registered(records: Sequence[Record[Any]]) -> None:
    index.refresh(records[0].chain, _streams(records))


@projects_many(*events.OFFENDER_CORRECTIONS, events.OffenderReopened, events.ReopeningEnded)
def offenders_changed(records: Sequence[Record[Any]]) -> None:
    former_names.refresh(records[0].chain, _streams(records))
    index.refresh_records(records[0].chain, _streams(records))


@projects_many(*events.BOOKING_RECORDINGS, *events.BOOKING_CORRECTIONS, events.PersonStated)
def bookings_changed(records: Sequence[Record[Any]]) -> None:
    index.refresh_bookings(records[0].chain, _streams(records))


@projects(RecordsSealed, RecordsUnsealed)
def records_sealed_or_unsealed(record: Record[Any]) -> None:
    index.refresh_bookings(record.chain, record.event.bookings)


@projects_many(photos.PhotoAdded, photos.LabelledPhotoAdded)
def photos_added(records: Sequence[Record[photos.PhotoAdded]]) -> None:
    _redate(records, {record.event.booking for record in records if record.event.taken_on})


@projects_many(photos.PhotoRedated, photos.PhotoMoved)
def photos_changed(records: Sequence[Record[Any]]) -> None:
    rows = fetch_values(Photo, "id", _streams(records), ["booking_id"])
    _redate(records, {row.booking_id for row in rows})


@projects_many(photos.PhotoLeft)
def photos_left(records: Sequence[Record[Any]]) -> None:
    _redate(records, _streams(records))


def _redate(records: Sequence[Record[Any]], bookings: Collection[UUID]) -> None:
    """Whether a booking with no date is a juvenile's goes by its first photo."""
    undated = fetch_values(Booking, "id", bookings, ["id"], Q(booked_on=None))
    index.refresh_bookings(records[0].chain, [row.id for row in undated])
