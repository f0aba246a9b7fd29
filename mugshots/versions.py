"""Everything that was ever recorded of offenders and bookings, read from their streams."""

import json
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from ledger.events import PayloadRestated
from ledger.models import Envelope
from ledger.registry import TYPES, Event
from mugshots.events.records import (
    RECORD_CHANGES,
    BookingDetails,
    CorrectionSetAside,
    OffenderDetails,
)
from mugshots.probes import probe_values

_COLUMNS = (
    "position, chain, stream, type, schema, request_id,"
    " (SELECT text FROM ledger_payload WHERE event_id = found.id)"
)


@dataclass(frozen=True, slots=True)
class Change:
    position: int
    request: UUID
    event: Event


@dataclass(frozen=True)
class Versions:
    """Oldest first, each once."""

    people: list[OffenderDetails]
    bookings: list[BookingDetails]


def changes_to(department: UUID, records: Collection[UUID]) -> dict[UUID, list[Change]]:
    """For each of these offenders and bookings, sealed or not, oldest first."""
    rows = sorted(
        row for row in probe_values(Envelope, "stream", records, _COLUMNS) if row[1] == department
    )
    stand_ins = {
        (restated := PayloadRestated.model_validate_json(text)).position: json.dumps(
            restated.payload
        )
        for *_, kind, _, _, text in rows
        if text and kind == PayloadRestated.event_type
    }
    found: dict[UUID, list[Change]] = defaultdict(list)
    for position, _, stream, name, schema, request, stored in rows:
        kind, text = TYPES[name, schema], stored or stand_ins.get(position)
        if text and kind in RECORD_CHANGES:
            found[stream].append(Change(position, request, kind.model_validate_json(text)))
    return found


def ever_recorded(department: UUID, records: Collection[UUID]) -> Versions:
    """For a booking, `people` has what its own rows said of the person, aliases included."""
    said = [
        part
        for changes in changes_to(department, records).values()
        for change in changes
        for part in _parts(change.event)
    ]
    bookings = {part.model_dump_json(): part for part in said if isinstance(part, BookingDetails)}
    people = dict.fromkeys(part for part in said if isinstance(part, OffenderDetails))
    return Versions(list(people), list(bookings.values()))


def _parts(event: Event) -> list[object]:
    if isinstance(event, CorrectionSetAside):
        return [OffenderDetails.model_validate({event.field: event.value})]
    return list(vars(event).values())
