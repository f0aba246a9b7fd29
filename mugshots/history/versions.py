"""Everything that was ever recorded of offenders and bookings, read from their streams."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from ledger.events import PayloadRestated
from ledger.models import Envelope
from ledger.registry import TYPES, Event, Value
from mugshots.bulk_sql.lookups import fetch_values
from mugshots.core.strangers import Facts
from mugshots.events.records import (
    RECORD_CHANGES,
    BookingDetails,
    CorrectionSetAside,
    OffenderDetails,
)

V = TypeVar("V", bound=Value)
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

    @classmethod
    def of(cls, streams: Iterable[list[Change]]) -> "Versions":
        said = [part for changes in streams for each in changes for part in _parts(each.event)]
        bookings = {one.model_dump_json(): one for one in said if isinstance(one, BookingDetails)}
        people = dict.fromkeys(one for one in said if isinstance(one, OffenderDetails))
        return cls(list(people), list(bookings.values()))


def changes_to(department: UUID, records: Collection[UUID]) -> dict[UUID, list[Change]]:
    """For each of these offenders and bookings, sealed or not, oldest first."""
    rows = sorted(
        row for row in fetch_values(Envelope, "stream", records, _COLUMNS) if row[1] == department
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
    return Versions.of(changes_to(department, records).values())


def _parts(event: Event) -> list[object]:
    if isinstance(event, CorrectionSetAside):
        return [OffenderDetails.model_validate({event.field: event.value})]
    return list(vars(event).values())


def details_of(kind: type[V], row: object) -> V:
    return kind(**{name: getattr(row, name) for name in kind.model_fields})


def differences(before: Value, after: Value) -> tuple[str, ...]:
    return tuple(name for name, value in vars(after).items() if value != getattr(before, name))


def person_facts(person: OffenderDetails, booking: BookingDetails | None = None) -> Facts:
    names = person.surname, person.given_names
    booked = (booking.age, booking.booked_on) if booking else (None, None)
    return Facts(*names, person.sex, person.birth_date, person.birth_year, *booked)


def booking_facts(booking: BookingDetails) -> Facts:
    return Facts(age=booking.age, booked_on=booking.booked_on)
