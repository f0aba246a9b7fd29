"""Comparing a batch of a roster's bookings with what the department already holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeVar
from uuid import UUID, uuid4

from ledger.registry import Value
from ledger.store import Entry
from mugshots import events, journal
from mugshots.core import keys
from mugshots.events import BookingDetails, OffenderDetails
from mugshots.importing.bookings import Reading
from mugshots.importing.staging import EXPUNGED
from mugshots.models import Booking, Duplicate, Offender
from mugshots.operations.merges import Pair
from mugshots.probes import probe, probe_values

V = TypeVar("V", bound=Value)


class Rejected(Exception):
    pass


@dataclass
class Person:
    id: UUID
    holder: UUID
    details: OffenderDetails
    # None for someone new.
    stored: OffenderDetails | None = None
    # The date and number of the latest booking.
    newest: tuple[date, str] = (date.min, "")


class Plan:
    """Blanks never overwrite, and only a person's latest booking changes what is known of them.

    So an alias or an older file cannot undo a correction, and a second run finds nothing to do.
    """

    def __init__(self, department: UUID, readings: Sequence[Reading]) -> None:
        self.barred = journal.barred(department)
        self.recorded: list[Entry] = []
        self.new_numbers: dict[UUID, str] = {}
        self.corrected: list[Entry] = []
        self.pairs: list[Pair] = []
        self._load(department, [reading for reading in readings if not reading.problem])
        self.outcomes = [self._outcome(reading) for reading in readings]

    @property
    def entries(self) -> list[Entry]:
        """Grouped by type, so that each projection takes its rows in one COPY."""
        registered, corrected = [], []
        for person in self.people.values():
            if person.stored is None:
                registered.append(
                    Entry(person.id, events.OffenderRegistered(details=person.details))
                )
            elif changed := _differences(person.stored, person.details):
                event = events.OffenderCorrected(details=person.details, changed=changed)
                corrected.append(Entry(person.id, event))
        return [*registered, *corrected, *self.recorded, *self.corrected]

    @property
    def changed_people(self) -> list[UUID]:
        return [id for id, person in self.people.items() if person.details != person.stored]

    def _load(self, department: UUID, readings: Sequence[Reading]) -> None:
        numbers = [keys.identifier(reading.booking.booking_number) for reading in readings]
        known = probe(Booking, "number_key", numbers, department)
        self.bookings = {booking.number_key: booking for booking in known}
        ids = {keys.identifier(reading.person.person_id) for reading in readings} - {""}
        rows = probe(Offender, "id_key", ids, department)
        others = {booking.filed_under for booking in known} - {row.id for row in rows}
        rows += probe(Offender, "id", others, department)
        self.people: dict[UUID, Person] = {}
        for row in rows:
            stored = _details(OffenderDetails, row)
            self.people[row.id] = Person(row.id, row.merged_into or row.id, stored, stored)
        self.by_id = {row.id_key: self.people[row.id] for row in rows if row.id_key}
        holders = {person.holder for person in self.people.values()}
        held = probe_values(Booking, "offender_id", holders, "filed_under, booked_on, number_key")
        for owner, day, number in held:
            if person := self.people.get(owner):
                person.newest = max(person.newest, (day or date.min, number))

    def _outcome(self, reading: Reading) -> str:
        booking, number = reading.booking, keys.identifier(reading.booking.booking_number)
        known = self.bookings.get(number)
        if not known and self.barred.booking(
            booking.booking_number, reading.person.person_id, booking.booked_on
        ):
            # Nothing of it may reach the report.
            reading.problem, reading.rows = EXPUNGED, [(row, []) for row, _ in reading.rows]
        if reading.problem:
            return "rejected"
        try:
            return self._update(known, reading) if known else self._create(reading, number)
        except Rejected as rejection:
            reading.problem = str(rejection)
            return "rejected"

    def _create(self, reading: Reading, number: str) -> str:
        key = keys.identifier(reading.person.person_id)
        if (person := self.by_id.get(key)) is None:
            id = uuid4()
            person = self.people[id] = Person(id, id, reading.person)
            if key:
                self.by_id[key] = person
        elif _strangers(person.details, reading.person):
            raise Rejected("This person ID belongs to someone of another name and birth date.")
        self._learn(person, reading.person, reading.booking.booked_on, number)
        recorded = events.BookingRecorded(
            offender=person.id, details=reading.booking, flags=tuple(reading.flags)
        )
        booking = uuid4()
        self.recorded.append(Entry(booking, recorded))
        self.new_numbers[booking] = number
        return "created"

    def _update(self, known: Booking, reading: Reading) -> str:
        if known.sealed:
            return "unchanged"
        person, said = self.people[known.filed_under], reading.person
        if said.person_id == keys.stand_in(known.offender_id):
            said = said.model_copy(update={"person_id": ""})
        key = keys.identifier(said.person_id)
        named = self.by_id.get(key)
        if named and named.holder == person.holder:
            person = named
        elif key and person.details.person_id:
            raise Rejected("This booking is already filed under another person ID.")
        elif _strangers(person.details, said) and person.holder == person.id:
            raise Rejected("This booking number belongs to someone of another name and birth date.")
        elif named:
            self.pairs.append((named.holder, person.holder, Duplicate.Why.IDENTIFIER.value))
            said = said.model_copy(update={"person_id": ""})
        elif key:
            self.by_id[key] = person
        elif person.holder != person.id:
            # With no identifier, the row may describe either of two merged records.
            said = OffenderDetails()
        before = _details(BookingDetails, known)
        after = _overlaid(before, reading.booking, keep="booking_number")
        changed = _differences(before, after)
        # Flags that someone has cleared stay cleared until the row itself changes.
        if known.flags and known.flags != reading.flags:
            changed += ("flags",)
        if changed:
            event = events.BookingCorrected(
                details=after, changed=changed, flags=tuple(reading.flags)
            )
            self.corrected.append(Entry(known.id, event))
        learnt = self._learn(person, said, after.booked_on, known.number_key)
        return "updated" if changed or learnt else "unchanged"

    @staticmethod
    def _learn(person: Person, said: OffenderDetails, day: date | None, number: str) -> bool:
        before, booking = person.details, (day or date.min, number)
        if booking >= person.newest or number == person.newest[1]:
            person.newest = booking
            if said is not before:
                person.details = _overlaid(before, said, keep="person_id")
        else:
            person.details = _overlaid(said, before)
        return person.details is not before and person.details != before


def _details(kind: type[V], row: Any) -> V:
    return kind(**{name: getattr(row, name) for name in kind.model_fields})


def _overlaid(under: V, over: V, keep: str = "") -> V:
    said = {n: v for n, v in vars(over).items() if v and not (n == keep and getattr(under, n))}
    return under.model_copy(update=said)


def _differences(before: Value, after: Value) -> tuple[str, ...]:
    return tuple(name for name, value in vars(after).items() if value != getattr(before, name))


def _strangers(one: OffenderDetails, other: OffenderDetails) -> bool:
    """Either alone may be an alias or a slip. Both at once is someone else."""
    return bool(
        one.birth_date
        and other.birth_date
        and one.birth_date != other.birth_date
        and one.surname
        and other.surname
        and keys.folded(one.surname) != keys.folded(other.surname)
    )
