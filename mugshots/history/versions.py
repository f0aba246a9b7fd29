"""Everything that was ever recorded of offenders and bookings, read from their streams."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TypeVar
from uuid import UUID

from django.db.models import Q

from ledger.models import Envelope, Payload, restated
from ledger.registry import TYPES, Event, Value
from mugshots.bulk_sql.lookups import fetch_values
from mugshots.core import keys
from mugshots.core.aliases import either_way
from mugshots.core.names import NameMatcher
from mugshots.events.records import (
    RECORD_CHANGES,
    BookingBasics,
    CorrectionSetAside,
    OffenderDetails,
)
from mugshots.models import Booking

V = TypeVar("V", bound=Value)


@dataclass(frozen=True, slots=True)
class Change:
    position: int
    request: UUID
    event: Event


@dataclass(frozen=True)
class Versions:
    """Oldest first, each once."""

    people: list[OffenderDetails]
    bookings: list[BookingBasics]

    @classmethod
    def of(cls, streams: Iterable[list[Change]]) -> "Versions":
        said = [part for changes in streams for each in changes for part in _parts(each.event)]
        bookings = {one.model_dump_json(): one for one in said if isinstance(one, BookingBasics)}
        people = dict.fromkeys(one for one in said if isinstance(one, OffenderDetails))
        return cls(list(people), list(bookings.values()))

    @property
    def names(self) -> set[tuple[str, str]]:
        """Each is a surname with its given names."""
        return {(each.surname, each.given_names) for each in self.people} - {("", "")}

    @property
    def person_ids(self) -> set[str]:
        return {each.person_id for each in self.people} - {""}

    @property
    def booking_numbers(self) -> set[str]:
        return {each.booking_number for each in self.bookings}

    @property
    def aliases(self) -> set[str]:
        """A booking of an earlier schema has none."""
        return {alias for each in self.bookings for alias in vars(each).get("aliases", ())}

    def matcher(self, *, given_names: bool = True) -> NameMatcher:
        names = [surname or given for surname, given in self.names]
        names += [given for _, given in self.names if given_names]
        # An alias counts only whole: the parts of "Big Red" say nothing of anyone.
        aliases = {form for alias in self.aliases for form in either_way(alias)}
        return NameMatcher(names=names, phrases=self.person_ids | self.booking_numbers | aliases)


def changes_to(department: UUID, records: Collection[UUID]) -> dict[UUID, list[Change]]:
    """For each of these offenders and bookings, sealed or not, oldest first."""
    columns = ("position", "id", "stream", "type", "schema", "request_id")
    rows = sorted(fetch_values(Envelope, "stream", records, columns, Q(chain=department)))
    rows = [row for row in rows if TYPES[row.type, row.schema] in RECORD_CHANGES]
    texts = dict(fetch_values(Payload, "event_id", [row.id for row in rows], ["event_id", "text"]))
    found: dict[UUID, list[Change]] = defaultdict(list)
    for row in rows:
        if text := texts.get(row.id) or restated(department, stream=row.stream).get(row.position):
            event = TYPES[row.type, row.schema].model_validate_json(text)
            found[row.stream].append(Change(row.position, row.request_id, event))
    return found


def ever_recorded(department: UUID, records: Collection[UUID]) -> Versions:
    """For a booking, `people` has what its own rows said of the person."""
    return Versions.of(changes_to(department, records).values())


def own_numbers(department: UUID, bookings: Collection[UUID]) -> set[str]:
    """Past ones too, but not one that was a slip and is rightly another booking's."""
    ever = set(map(keys.identifier, ever_recorded(department, bookings).booking_numbers))
    others = Booking.with_sealed.filter(department=department, number_key__in=ever)
    return ever - set(others.exclude(id__in=bookings).values_list("number_key", flat=True))


def _parts(event: Event) -> list[object]:
    if isinstance(event, CorrectionSetAside):
        return [OffenderDetails.model_validate({event.field: event.value})]
    return list(vars(event).values())


def details_of(kind: type[V], row: object) -> V:
    return kind(**{name: getattr(row, name) for name in kind.model_fields})


def differences(before: Value, after: Value) -> tuple[str, ...]:
    return tuple(name for name, value in vars(after).items() if value != getattr(before, name))
