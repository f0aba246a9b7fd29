"""All that a search may know of a person: their records and unsealed bookings, read in bulk."""

import json
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple
from uuid import UUID

from accounts.acts import Act
from accounts.models import Department
from ledger.postgres import query
from mugshots.bulk_sql.juveniles import juvenile_sql
from mugshots.bulk_sql.lookups import uuid_array
from mugshots.core.aliases import listed_in
from mugshots.core.names import full_name, plain
from mugshots.events.records import Mark
from mugshots.models import Offender


class PersonRecord(NamedTuple):
    id: UUID
    position: int
    person_id: str
    surname: str
    given_names: str
    former_names: list[str]
    birth_date: date | None
    birth_year: int | None
    sex: str
    race: str

    @property
    def name(self) -> str:
        return full_name(self.surname, self.given_names)


class PersonBooking(NamedTuple):
    id: UUID
    position: int
    filed_under: UUID
    booking_number: str
    booked_on: date | None
    age: int | None
    height_cm: int | None
    weight_kg: int | None
    hair: str
    eyes: str
    build: str
    complexion: str
    facial_hair: str
    glasses: str
    aliases: list[str]
    charges: str
    # Both as JSON.
    marks: str
    person_as_read: str
    mark_bits: int
    marks_checked: bool
    juvenile: bool

    @property
    def name(self) -> str:
        """As its row in the roster gave it."""
        if not self.person_as_read:
            return ""
        said = json.loads(self.person_as_read)
        return full_name(said["surname"], said["given_names"])

    @property
    def listed_marks(self) -> list[Mark]:
        return [Mark(**mark) for mark in json.loads(self.marks)] if self.mark_bits else []


@dataclass(frozen=True, slots=True)
class Person:
    record: PersonRecord
    # Those that were merged into it.
    merged: list[PersonRecord]
    # Latest first.
    bookings: list[PersonBooking]
    # Under 18 when registered, which counts only for someone with no booking.
    young: bool
    # Those of bookings that were left out.
    hidden_names: Collection[str] = ()

    @property
    def id(self) -> UUID:
        return self.record.id

    @property
    def records(self) -> list[PersonRecord]:
        return [self.record, *self.merged]

    @property
    def position(self) -> int:
        """Of their newest record or booking."""
        return max([each.position for each in self.records] + [b.position for b in self.bookings])

    @property
    def aliases(self) -> list[str]:
        given = [alias for booking in self.bookings for alias in booking.aliases]
        return listed_in(given) if given else []

    @property
    def former_names(self) -> list[str]:
        """Those that were corrected away, those of merged records, and those on other bookings."""
        recorded = [name for each in self.records for name in (each.name, *each.former_names)]
        names = [name for name in recorded if name not in self.hidden_names]
        names += [booking.name for booking in self.bookings]
        own = self.record.name
        if others := {plain(name): name for name in names if name and name != own}:
            others.pop(plain(own), None)
        return list(others.values())

    def as_adult(self) -> "Person | None":
        """Without what only a juvenile booking says. None if that leaves nothing."""
        adult = [booking for booking in self.bookings if not booking.juvenile]
        if not adult:
            return None if self.bookings or self.young else self
        if not (juvenile := [booking for booking in self.bookings if booking.juvenile]):
            return self
        hidden = {each.filed_under for each in juvenile} - {each.filed_under for each in adult}
        return replace(
            self,
            merged=[record for record in self.merged if record.id not in hidden],
            bookings=adult,
            hidden_names={booking.name for booking in juvenile},
        )


def _columns(table: str, names: Collection[str]) -> str:
    return ", ".join(f"{table}.{name}" for name in names)


# OFFSET 0 keeps each lateral an index probe, however stale the statistics are during an import.
_RECORDS = f"""
SELECT offender.merged_into, {juvenile_sql("NULL")},
    {_columns("offender", PersonRecord._fields)}
FROM unnest(%s::uuid[]) wanted, LATERAL (
    SELECT * FROM (SELECT * FROM mugshots_offender WHERE id = wanted OFFSET 0) own
    WHERE merged_into IS NULL
    UNION ALL (SELECT * FROM mugshots_offender WHERE merged_into = wanted OFFSET 0)
) offender,
LATERAL (SELECT NULL::int AS age, NULL::date AS booked_on, offender.created_at) booking
WHERE offender.department_id = %s AND NOT offender.sealed
ORDER BY offender.merged_into NULLS FIRST, offender.position
"""
_FIRST_PHOTO = """CASE WHEN booking.booked_on IS NULL THEN
    (SELECT min(taken_on) FROM (
        SELECT taken_on FROM mugshots_photo WHERE booking_id = booking.id OFFSET 0
    ) photo)
END"""
_BOOKINGS = f"""
SELECT wanted, {_columns("booking", PersonBooking._fields[:-1])}, {juvenile_sql(_FIRST_PHOTO)}
FROM unnest(%s::uuid[]) wanted,
LATERAL (SELECT * FROM mugshots_booking WHERE offender_id = wanted OFFSET 0) booking,
LATERAL (
    -- After a merge, what only the booking's first record knew still holds.
    SELECT coalesce(holder.birth_date, own.birth_date) AS birth_date,
        coalesce(holder.birth_year, own.birth_year) AS birth_year
    FROM (SELECT * FROM mugshots_offender WHERE id = wanted OFFSET 0) holder
    LEFT JOIN (
        SELECT * FROM mugshots_offender
        WHERE id = booking.filed_under AND booking.filed_under <> wanted OFFSET 0
    ) own ON true
) offender
WHERE NOT booking.sealed ORDER BY booking.booked_on DESC NULLS LAST, booking.position DESC
"""


def read_people(department: UUID, ids: Collection[UUID]) -> dict[UUID, Person]:
    """With their juvenile bookings. A sealed or merged record, or another department's, is absent.

    This is SQL because an import reads everyone that it touches: see `benchmarks.importing`.
    """
    found: dict[UUID, Person] = {}
    wanted = uuid_array(set(ids))
    for holder, young, *values in query(_RECORDS, wanted, department) if ids else ():
        record = PersonRecord(*values)
        if not holder:
            found[record.id] = Person(record, [], [], young)
        elif holder in found:
            found[holder].merged.append(record)
    for holder, *values in query(_BOOKINGS, wanted) if found else ():
        if person := found.get(holder):
            person.bookings.append(PersonBooking(*values))
    return found


def people_with_ids(
    department: Department, ids: Collection[UUID], *, juveniles: bool = False
) -> dict[UUID, Person]:
    """As the department's searches see them, or with `juveniles` whatever its setting."""
    people = read_people(department.id, ids)
    if juveniles or department.include_juveniles:
        return people
    return {id: adult for id, person in people.items() if (adult := person.as_adult())}


def person_in_full(act: Act, offender: UUID) -> Person:
    """Whoever holds this record, with their juvenile bookings."""
    holder = act.find(Offender, offender).holder_id
    return read_people(act.department.id, [holder])[holder]
