"""The people and bookings that a batch of rows may be about, as the batch changes them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from mugshots.core.strangers import Facts
from mugshots.events import BookingDetails, OffenderDetails
from mugshots.models import Booking, FormerKey, Offender
from mugshots.probes import probe, probe_values
from mugshots.sources import Row, Sources, rank
from mugshots.versions import Change, Versions, changes_to, details_of, person_facts


@dataclass(slots=True)
class Booked:
    """Enough of a booking to rank it among its person's, and to tell their age."""

    id: UUID
    booked_on: date | None
    number_key: str
    age: int | None
    sealed: bool = False


@dataclass(eq=False, slots=True)
class Person:
    id: UUID
    holder: UUID
    details: OffenderDetails
    # None for someone new.
    stored: OffenderDetails | None = None
    sealed: bool = False
    bookings: dict[UUID, Booked] = field(default_factory=dict)
    # What this batch's rows say, by booking.
    said: dict[UUID, OffenderDetails] = field(default_factory=dict)


class Holdings:
    """Sealed records included. Histories are read only for the few rows that need them."""

    def __init__(self, department: UUID, numbers: Collection[str], ids: Collection[str]) -> None:
        self.department, self._changes = department, dict[UUID, list[Change]]()
        former = probe(FormerKey, "key", {*numbers, *ids}, department)
        bookings = probe(Booking, "number_key", numbers, department)
        self.by_number = {booking.number_key: booking for booking in bookings}
        renumbered = {each.booking_id for each in former if each.booking_id}
        bookings += probe(Booking, "id", renumbered - {b.id for b in bookings}, department)
        wanted = {b.filed_under for b in bookings} | {each.offender_id for each in former}
        records = self._records(ids, wanted - {None})
        self.people: dict[UUID, Person] = {}
        self.merged: dict[UUID, list[Person]] = defaultdict(list)
        for record in records:
            stored = details_of(OffenderDetails, record)
            self.add(
                Person(record.id, record.merged_into or record.id, stored, stored, record.sealed)
            )
        self.by_id = {record.id_key: self.people[record.id] for record in records if record.id_key}
        self.once_numbered: dict[str, list[Booking]] = defaultdict(list)
        self.once_identified: dict[str, list[Person]] = defaultdict(list)
        for each in former:
            if each.booking_id:
                self.once_numbered[each.key] += (b for b in bookings if b.id == each.booking_id)
            else:
                self.once_identified[each.key].append(self.people[each.offender_id])
        columns = "filed_under, id, booked_on, number_key, age, sealed"
        for owner, *values in probe_values(Booking, "offender_id", self.merged, columns):
            self.people[owner].bookings[values[0]] = Booked(*values)

    def _records(self, ids: Collection[str], wanted: set[UUID]) -> list[Offender]:
        """With every record that is merged with one of them."""
        found = {row.id: row for row in probe(Offender, "id_key", ids, self.department)}
        found |= {row.id: row for row in probe(Offender, "id", wanted - {*found}, self.department)}
        holders = {row.merged_into or row.id for row in found.values()}
        others = probe(Offender, "id", holders - {*found}, self.department)
        others += probe(Offender, "merged_into", holders, self.department)
        return list((found | {row.id: row for row in others}).values())

    def add(self, person: Person) -> Person:
        self.people[person.id] = person
        self.merged[person.holder].append(person)
        return person

    def facts(self, person: Person, booking: UUID | None) -> Iterator[Facts]:
        """What is held now. Given a booking, the others count only for the ages that they date."""
        for one in self.merged[person.holder]:
            yield from map(person_facts, (one.details, *one.said.values()))
            for each in one.bookings.values():
                if each.id == booking or (each.age and (each.booked_on or not booking)):
                    yield Facts(age=each.age, booked_on=each.booked_on)

    def former_facts(self, person: Person, booking: UUID | None) -> Iterator[Facts]:
        """Aliases, and the values that corrections replaced."""
        ids = [id for one in self.merged[person.holder] for id in (one.id, *one.bookings)]
        changes = self.changes(*ids)
        yield from map(person_facts, Versions.of(changes.values()).people)
        own: list[BookingDetails] = Versions.of([changes[booking]]).bookings if booking else []
        yield from (Facts(age=each.age, booked_on=each.booked_on) for each in own)

    def changes(self, *ids: UUID) -> dict[UUID, list[Change]]:
        if missing := [id for id in ids if id not in self._changes]:
            found = changes_to(self.department, missing)
            self._changes |= {id: found[id] for id in missing}
        return {id: self._changes[id] for id in ids}

    def sources(self, person: Person) -> Sources:
        """With this batch's rows as the latest word."""
        changes = self.changes(person.id, *person.bookings) if person.stored else {}
        rows = {
            id: Row.of(rank(each.booked_on, each.number_key), not each.sealed, changes.get(id, []))
            for id, each in person.bookings.items()
        }
        for id, said in person.said.items():
            rows[id].said.append((float("inf"), said))
        return Sources(changes.get(person.id, []), rows)
