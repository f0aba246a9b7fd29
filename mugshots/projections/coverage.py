"""Keeping Coverage and its tallies in step. This runs after the handlers of what it reads."""

from collections.abc import Sequence
from typing import Any

from accounts.events import PolicyChanged
from ledger.registry import Record, projects, projects_many
from mugshots.bulk_sql.coverage import recount, refresh
from mugshots.events.codings import CODING_CHANGES
from mugshots.events.orders import RecordsSealed, RecordsUnsealed
from mugshots.events.photos import PHOTO_CHANGES
from mugshots.events.records import BOOKING_CORRECTIONS


@projects_many(*BOOKING_CORRECTIONS)
def bookings_changed(records: Sequence[Record[Any]]) -> None:
    refresh("booking", [record.stream for record in records])


@projects_many(*PHOTO_CHANGES)
def photos_changed(records: Sequence[Record[Any]]) -> None:
    refresh("photo", [record.stream for record in records])


@projects_many(*CODING_CHANGES)
def codings_changed(records: Sequence[Record[Any]]) -> None:
    refresh("coding", [record.stream for record in records])


@projects(RecordsSealed, RecordsUnsealed)
def records_sealed_or_unsealed(record: Record[Any]) -> None:
    refresh("booking", record.event.bookings)


@projects(PolicyChanged)
def policy_changed(record: Record[PolicyChanged]) -> None:
    if "second_coding_every" in record.event.changed:
        recount(record.chain)
