"""The people and bookings that a batch of rows may be about, as the batch changes them."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Q

from mugshots.bulk_sql.lookups import fetch_rows, fetch_values
from mugshots.core import keys
from mugshots.core.strangers import Facts
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.history.sources import BookingSource, Sources, rank, stated
from mugshots.history.versions import Change, Versions, changes_to, details_of
from mugshots.models import Booking, FormerKey, Offender

_OFFENDER_COLUMNS = ("id", "merged_into", "sealed", "id_key", *OffenderDetails.model_fields)


def bookings_numbered(department: UUID, numbers: Iterable[str]) -> dict[str, Booking]:
    """By key, sealed ones included."""
    rows = fetch_rows(Booking, "number_key", set(map(keys.identifier, numbers)), department)
    return {booking.number_key: booking for booking in rows}


class StoredBooking(NamedTuple):
    """A booking, as the table has it."""

    id: UUID
    filed_under: UUID
    sealed: bool
    number_key: str
    flags: list[str]
    person_as_read: str
    booking_number: str
    booked_on: date | None
    age: int | None
    height_cm: int | None
    weight_kg: int | None
    hair: str
    eyes: str
    charges: str
    # As JSON.
    marks: str
    marks_checked: bool
    build: str
    complexion: str
    facial_hair: str
    glasses: str
    weight_lb: int | None
    aliases: list[str]

    @property
    def details(self) -> BookingDetails:
        return details_of(BookingDetails, self._replace(marks=json.loads(self.marks)))


@dataclass(slots=True)
class KnownBooking:
    """Enough of a booking to rank it among its person's, and to tell their age and height."""

    id: UUID
    booked_on: date | None
    number_key: str
    age: int | None
    height_cm: int | None
    sealed: bool = False


@dataclass(eq=False, slots=True)
class KnownPerson:
    id: UUID
    holder: UUID
    details: OffenderDetails
    # None for someone new.
    stored: OffenderDetails | None = None
    sealed: bool = False
    bookings: dict[UUID, KnownBooking] = field(default_factory=dict)
    # What this batch's rows say, by booking.
    said: dict[UUID, OffenderDetails] = field(default_factory=dict)


class KnownRecords:
    """Sealed records included. Histories are read only for the few rows that need them."""

    def __init__(self, department: UUID, numbers: Collection[str], ids: Collection[str]) -> None:
        self.department, self._changes = department, dict[UUID, list[Change]]()
        self._own = Q(department_id=department)
        columns = ("key", "booking_id", "offender_id")
        former = fetch_values(FormerKey, "key", {*numbers, *ids}, columns, self._own)
        bookings = self._bookings("number_key", numbers)
        self.by_number = {booking.number_key: booking for booking in bookings}
        renumbered = {each.booking_id for each in former if each.booking_id}
        bookings += self._bookings("id", renumbered - {b.id for b in bookings})
        wanted = {b.filed_under for b in bookings} | {each.offender_id for each in former}
        records = self._records(ids, wanted - {None})
        self.people: dict[UUID, KnownPerson] = {}
        self.merged: dict[UUID, list[KnownPerson]] = defaultdict(list)
        for record in records:
            stored = details_of(OffenderDetails, record)
            holder = record.merged_into or record.id
            self.add(KnownPerson(record.id, holder, stored, stored, record.sealed))
        self.by_id = {record.id_key: self.people[record.id] for record in records if record.id_key}
        self.once_numbered: dict[str, list[StoredBooking]] = defaultdict(list)
        self.once_identified: dict[str, list[KnownPerson]] = defaultdict(list)
        for each in former:
            if each.booking_id:
                self.once_numbered[each.key] += (b for b in bookings if b.id == each.booking_id)
            else:
                self.once_identified[each.key].append(self.people[each.offender_id])
        brief = ("filed_under", "id", "booked_on", "number_key", "age", "height_cm", "sealed")
        for owner, *values in fetch_values(Booking, "offender_id", self.merged, brief):
            self.people[owner].bookings[values[0]] = KnownBooking(*values)

    def _bookings(self, column: str, wanted: Collection[Any]) -> list[StoredBooking]:
        rows = fetch_values(Booking, column, wanted, StoredBooking._fields, self._own)
        return list(map(StoredBooking._make, rows))

    def _records(self, ids: Collection[str], wanted: set[UUID]) -> list[Any]:
        """With every record that is merged with one of them."""
        records = partial(fetch_values, Offender, names=_OFFENDER_COLUMNS, where=self._own)
        found = {row.id: row for row in records("id_key", ids)}
        found |= {row.id: row for row in records("id", wanted - {*found})}
        holders = {row.merged_into or row.id for row in found.values()}
        others = records("id", holders - {*found})
        others += records("merged_into", holders)
        return list((found | {row.id: row for row in others}).values())

    def add(self, person: KnownPerson) -> KnownPerson:
        self.people[person.id] = person
        self.merged[person.holder].append(person)
        return person

    def book(self, person: KnownPerson, booking: KnownBooking, said: OffenderDetails) -> None:
        """A new booking, which has no history to look up."""
        person.bookings[booking.id], person.said[booking.id] = booking, said
        self._changes[booking.id] = []

    def facts(self, person: KnownPerson, booking: UUID | None) -> Iterator[Facts]:
        """What is held now. Given a booking, the others count only for the ages that they date."""
        for one in self.merged[person.holder]:
            yield from map(OffenderDetails.facts, (one.details, *one.said.values()))
            for each in one.bookings.values():
                yield Facts(height_cm=each.height_cm)
                if each.id == booking or (each.age and (each.booked_on or not booking)):
                    yield Facts(age=each.age, booked_on=each.booked_on)

    def former_facts(self, person: KnownPerson, booking: UUID | None) -> Iterator[Facts]:
        """Former names, and the values that corrections replaced."""
        ids = [id for one in self.merged[person.holder] for id in (one.id, *one.bookings)]
        changes = self.changes(*ids)
        yield from map(OffenderDetails.facts, Versions.of(changes.values()).people)
        own = Versions.of([changes[booking]]).bookings if booking else []
        yield from map(BookingDetails.facts, own)

    def changes(self, *ids: UUID) -> dict[UUID, list[Change]]:
        if missing := [id for id in ids if id not in self._changes]:
            found = changes_to(self.department, missing)
            self._changes |= {id: found[id] for id in missing}
        return {id: self._changes[id] for id in ids}

    def read_histories(self, rows: Iterable[OffenderDetails]) -> None:
        """In one query, for everyone of whom one of these says something new."""
        differing = (
            person
            for said in rows
            if (person := self.by_id.get(keys.identifier(said.person_id)))
            and vars(said) != vars(person.details)
            and not stated(said).items() <= vars(person.details).items()
        )
        self.changes(*{id for person in differing for id in (person.id, *person.bookings)})

    def sources(self, person: KnownPerson) -> Sources:
        """With this batch's rows as the latest word."""
        changes = self.changes(person.id, *person.bookings) if person.stored else {}
        rows = {
            id: BookingSource.of(
                rank(each.booked_on, each.number_key), not each.sealed, changes.get(id, [])
            )
            for id, each in person.bookings.items()
        }
        for id, said in person.said.items():
            rows[id].said.append((float("inf"), said))
        return Sources(changes.get(person.id, []), rows)
