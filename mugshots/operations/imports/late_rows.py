"""Files of the feed may come in any order, and must leave what they would have left in order."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import TypeVar
from uuid import UUID

from ledger.registry import Value
from mugshots.core import keys
from mugshots.importing.bookings import ParsedBooking
from mugshots.models import Booking
from mugshots.models.imports import RowTimes
from mugshots.operations.imports.known_records import bookings_numbered
from mugshots.operations.imports.plans import ImportPlan

V = TypeVar("V", bound=Value)
_IDENTIFIERS = ("booking_number", "person_id")
# Each is another form of the same fact.
_SAME_FACT = {"birth_year": "birth_date", "weight_lb": "weight_kg"}


def plan(department: UUID, batch: Sequence[ParsedBooking], written_at: datetime) -> ImportPlan:
    """Leaves out the values that a newer file has stated, since a blank changes nothing."""
    # Whole rows first: only they can tell whether a number belongs to someone else.
    whole, late = ImportPlan(department, batch), False
    for reading, booking, times in _accepted(department, batch):
        if newer := {name for name, time in times.items() if time > written_at.timestamp()}:
            reading.person = _without(reading.person, newer)
            reading.booking = _without(reading.booking, newer)
            reading.flags, late = booking.flags, True
    return ImportPlan(department, batch) if late else whole


def remember(department: UUID, batch: Sequence[ParsedBooking], written_at: datetime) -> None:
    """A row that changed nothing counts too: it says that its values still hold."""
    rows = {}
    for reading, booking, times in _accepted(department, batch):
        said = vars(reading.person) | vars(reading.booking)
        stated = (_SAME_FACT.get(n, n) for n, v in said.items() if v and n not in _IDENTIFIERS)
        times |= dict.fromkeys(stated, written_at.timestamp())
        rows[booking.id] = RowTimes(booking=booking.id, times=times)
    RowTimes.objects.bulk_create(
        rows.values(), update_conflicts=True, update_fields=["times"], unique_fields=["booking"]
    )


def _accepted(
    department: UUID, batch: Iterable[ParsedBooking]
) -> Iterable[tuple[ParsedBooking, Booking, dict[str, float]]]:
    readings = [reading for reading in batch if not reading.problem]
    bookings = bookings_numbered(department, (each.booking.booking_number for each in readings))
    rows = RowTimes.objects.filter(booking__in=[each.id for each in bookings.values()])
    times = dict(rows.values_list("booking", "times"))
    for reading in readings:
        if booking := bookings.get(keys.identifier(reading.booking.booking_number)):
            yield reading, booking, times.get(booking.id, {})


def _without(details: V, names: set[str]) -> V:
    fields = type(details).model_fields
    blanks = {n: f.get_default() for n, f in fields.items() if _SAME_FACT.get(n, n) in names}
    return details.model_copy(update=blanks)
