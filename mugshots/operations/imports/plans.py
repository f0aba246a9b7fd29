"""Comparing a batch of a roster's bookings with what the department already holds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any
from uuid import UUID, uuid4

from django.utils import timezone

from accounts.acts import Act
from ledger.store import Entry
from mugshots import journal
from mugshots.core import keys
from mugshots.core.births import booked_before_birth
from mugshots.core.strangers import alike, is_stranger
from mugshots.corrections import Corrections
from mugshots.events.records import (
    BookingAmended,
    BookingDetails,
    BookingImported,
    OffenderAmended,
    OffenderDetails,
    OffenderRegistered,
    PersonStated,
    label,
    quoted,
)
from mugshots.importing.bookings import Reading
from mugshots.importing.staging import EXPUNGED
from mugshots.models import Booking, Duplicate
from mugshots.operations import identities, merges, sealing
from mugshots.operations.imports.holdings import Booked, Holdings, Person
from mugshots.sources import NOTHING, stated
from mugshots.versions import details_of, differences, person_facts

SOMEONE_ELSE = "belongs to someone else: it has another name, sex, birth or booking date."


class Rejected(Exception):
    pass


@dataclass(frozen=True)
class Replacement:
    """A correction by hand that gives way, because the roster's value has changed since."""

    row: int
    booking_number: str
    field: str
    corrected: Any
    new: Any

    def __str__(self) -> str:
        values = f"{quoted(self.corrected)} by hand, and would become {quoted(self.new)}"
        return f"Booking {self.booking_number}: {label(self.field)} was set to {values}."


class Plan:
    """Blanks never overwrite, and only a value that is new in the source replaces a correction.

    A rejected row changes nobody, and a second run finds nothing to do.
    """

    def __init__(self, department: UUID, readings: Sequence[Reading]) -> None:
        self.barred, self.today = journal.barred(department), timezone.localdate()
        self.recorded: list[Entry] = []
        self.corrected: list[Entry] = []
        self.new_numbers: dict[UUID, str] = {}
        self.pairs: list[merges.Pair] = []
        self.replacements: list[Replacement] = []
        # People who were wholly sealed, and now have a new booking.
        self.returning: set[UUID] = set()
        self.updated: dict[UUID, BookingDetails] = {}
        readable = [reading for reading in readings if not reading.problem]
        numbers = {keys.identifier(reading.booking.booking_number) for reading in readable}
        ids = {keys.identifier(reading.person.person_id) for reading in readable} - {""}
        self.held = Holdings(department, numbers, ids)
        self.outcomes = [self._outcome(reading) for reading in readings]

    def carry_out(self, act: Act) -> None:
        """Under the lock under which it was made."""
        act.append_all(self.entries)
        sealing.seal_returning(act, self.new_numbers)
        for person in self.returning:
            identities.reread(act, person)
        merges.find_duplicates(act, offenders=self.changed_people)
        if self.pairs:
            merges.suspect(act, pairs=self.pairs)

    @property
    def entries(self) -> list[Entry]:
        """Grouped by type, so that each projection takes its rows in one COPY."""
        registered, corrected = [], []
        for id, person in self.held.people.items():
            before, details = person.stored, person.details
            if before is None:
                registered.append(Entry(id, OffenderRegistered(details=details)))
            elif details is not before and (changed := differences(before, details)):
                event = OffenderAmended(
                    details=details, changed=changed, before=before, by_hand=False
                )
                corrected.append(Entry(id, event))
        return [*registered, *corrected, *self.recorded, *self.corrected]

    @property
    def changed_people(self) -> list[UUID]:
        return [id for id, one in self.held.people.items() if one.details is not one.stored]

    def _outcome(self, reading: Reading) -> str:
        booking, number = reading.booking, keys.identifier(reading.booking.booking_number)
        known = None if reading.problem else self._booking_for(reading, number)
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

    def _booking_for(self, reading: Reading, number: str) -> Booking | None:
        """The one with this number, or else the one that had it until it was corrected."""
        current, day = self.held.by_number.get(number), reading.booking.booked_on
        for former in self.held.once_numbered.get(number, ()):
            if self._fits(reading, former) and not (
                current
                and self._fits(reading, current)
                and (day == current.booked_on or day != former.booked_on)
            ):
                return former
        return current

    def _fits(self, reading: Reading, booking: Booking) -> bool:
        """A number that was given by mistake is likely someone's, so the row must bear it out."""
        person, day = self.held.people[booking.filed_under], reading.booking.booked_on
        borne_out = self._shares_a_name(reading, person) or (
            not reading.person.surname and day in (None, booking.booked_on)
        )
        return borne_out and not self._is_stranger(reading, person, booking.id)

    def _shares_a_name(self, reading: Reading, person: Person) -> bool:
        said = reading.person
        return bool(said.surname) and any(
            one.surname
            and alike(said.surname, one.surname)
            and alike(said.given_names, one.given_names)
            for one in (person.details, *self.held.former_facts(person, None))
        )

    def _is_stranger(self, reading: Reading, person: Person, booking: UUID | None = None) -> bool:
        said, held = reading.person, person.details
        same_name = (said.surname, said.given_names) == (held.surname, held.given_names)
        if said.surname and same_name and said.sex in ("", held.sex):
            return False
        row, known = person_facts(said, reading.booking), [*self.held.facts(person, booking)]

        def stranger() -> bool:
            return is_stranger(row, known, today=self.today, same_booking=bool(booking))

        if not stranger():
            return False
        known += self.held.former_facts(person, booking)
        return stranger()

    def _person_for(self, reading: Reading, key: str) -> Person | None:
        """Whoever has this person ID, or else had it until it was corrected."""
        current = self.held.by_id.get(key)
        formers = self.held.once_identified.get(key, ())
        named = [
            one
            for one in (current, *formers)
            if one and formers and self._shares_a_name(reading, one)
        ]
        for person in filter(None, (*named, current)):
            if not self._is_stranger(reading, person):
                return person
        if current:
            raise Rejected(f"This person ID {SOMEONE_ELSE}")
        return None

    def _create(self, reading: Reading, number: str) -> str:
        said, details, id = reading.person, reading.booking, uuid4()
        key = keys.identifier(said.person_id)
        if person := self._person_for(reading, key):
            self._check_birth(person, said, details.booked_on, id)
            if person.sealed:
                self.returning.add(person.id)
        else:
            offender = uuid4()
            person = self.held.add(Person(offender, offender, said))
            if key:
                self.held.by_id[key] = person
        person.bookings[id] = Booked(id, details.booked_on, number, details.age)
        person.said[id] = said
        self._learn(reading, person, said)
        event = BookingImported(
            offender=person.id, details=details, flags=tuple(reading.flags), person=said
        )
        self.recorded.append(Entry(id, event))
        self.new_numbers[id] = number
        return "created"

    def _update(self, known: Booking, reading: Reading) -> str:
        person = self.held.people[known.filed_under]
        repeated = reading.person.model_dump_json() == known.person_as_read
        before = self.updated.get(known.id) or details_of(BookingDetails, known)
        after, replaced = self._overlaid(known, before, reading)
        if (after is not before or not repeated) and self._is_stranger(reading, person, known.id):
            raise Rejected(f"This booking number {SOMEONE_ELSE}")
        if reading.booking.booking_number != known.booking_number:
            # Its photos must follow it to the number that it has now.
            reading.booking = reading.booking.model_copy(
                update={"booking_number": known.booking_number}
            )
        if known.sealed:
            return "unchanged"
        said, twin = (NOTHING, None) if repeated else self._said_of(known, person, reading)
        said = self._if_new(known, person, said)
        if said is not NOTHING or after.booked_on != before.booked_on:
            self._check_birth(person, said, after.booked_on, known.id)
        self.replacements += replaced
        if twin:
            self.pairs.append((twin.holder, person.holder, Duplicate.Why.IDENTIFIER.value))
        changed = differences(before, after) if after is not before else ()
        # Flags that someone has cleared stay cleared until the row itself changes.
        if known.flags and known.flags != reading.flags:
            changed += ("flags",)
        if changed:
            event = BookingAmended(
                details=after,
                changed=changed,
                flags=tuple(reading.flags),
                before=before,
                by_hand=False,
            )
            self.corrected.append(Entry(known.id, event))
            self.updated[known.id] = after
            booked = person.bookings[known.id]
            person.bookings[known.id] = replace(booked, booked_on=after.booked_on, age=after.age)
        held = person.details
        if said is not NOTHING:
            person.said[known.id] = said
            self.corrected.append(Entry(known.id, PersonStated(person=said)))
            self._learn(reading, person, said)
        return "updated" if changed or person.details is not held else "unchanged"

    def _overlaid(
        self, known: Booking, before: BookingDetails, reading: Reading
    ) -> tuple[BookingDetails, list[Replacement]]:
        held = vars(before)
        news = {n: v for n, v in vars(reading.booking).items() if v and v != held[n]}
        news.pop("booking_number", None)
        if not news:
            return before, []
        corrections = Corrections.to_booking(self.held.changes(known.id)[known.id])
        values = {name: corrections.resolve(name, value) for name, value in news.items()}
        return before.model_copy(update=values), _replaced(reading, corrections, held, values)

    def _said_of(
        self, known: Booking, person: Person, reading: Reading
    ) -> tuple[OffenderDetails, Person | None]:
        """What the row says of this very record, and any other that has the row's person ID."""
        said = reading.person
        anonymous = said.model_copy(update={"person_id": ""})
        stand_in = said.person_id == keys.stand_in(known.offender_id)
        if stand_in or not (key := keys.identifier(said.person_id)):
            # With no identifier, the row may describe either of two merged records.
            return anonymous if person.holder == person.id else NOTHING, None
        named = self.held.by_id.get(key)
        owners = [*filter(None, [named]), *self.held.once_identified.get(key, ())]
        if person in owners:
            return said, None
        if any(owner.holder == person.holder for owner in owners):
            return NOTHING, None
        if person.details.person_id:
            raise Rejected("This booking is already filed under another person ID.")
        if named and self._is_stranger(reading, named):
            raise Rejected(f"This person ID {SOMEONE_ELSE}")
        return (anonymous, named) if named else (said, None)

    def _if_new(self, known: Booking, person: Person, said: OffenderDetails) -> OffenderDetails:
        """All that the booking's row has said, if this adds to it. Otherwise nothing."""
        if said is NOTHING:
            return said
        values = stated(said)
        if known.person_as_read:
            earlier = OffenderDetails.model_validate_json(known.person_as_read)
            whole = earlier.model_copy(update=values)
            return NOTHING if whole == earlier else whole
        # It was typed in, or imported before rows were kept.
        if values.items() <= vars(person.details).items():
            return NOTHING
        presumed = self.held.sources(person).rows[known.id].says
        return NOTHING if values.items() <= vars(presumed).items() else said

    def _check_birth(
        self, person: Person, said: OffenderDetails, day: date | None, booking: UUID
    ) -> None:
        """The row's birth against the person's bookings, and its date against their birth."""
        records = self.held.merged[person.holder]
        days = {id: each.booked_on for one in records for id, each in one.bookings.items()}
        checks: list[tuple[Iterable[date | None], OffenderDetails]] = [
            ((days | {booking: day}).values(), said)
        ]
        if day != days.get(booking):
            checks += [([day], one.details) for one in records]
        if any(booked_before_birth(on, born.birth_date, born.birth_year) for on, born in checks):
            raise Rejected("The person would have been booked before they were born.")

    def _learn(self, reading: Reading, person: Person, said: OffenderDetails) -> None:
        if said is person.details:
            return
        held = vars(person.details)
        news = {name: value for name, value in stated(said).items() if value != held[name]}
        if held["person_id"]:
            news.pop("person_id", None)
        if not news:
            return
        sources = self.held.sources(person)
        corrections, reads = sources.corrections(), sources.reading()
        if "person_id" in news:
            reads["person_id"] = corrections.resolve("person_id", said.person_id)
            if reads["person_id"]:
                self.held.by_id[keys.identifier(said.person_id)] = person
        if values := {name: reads[name] for name in news if reads[name] != held[name]}:
            if not person.sealed:
                self.replacements += _replaced(reading, corrections, held, values)
            person.details = person.details.model_copy(update=values)


def _replaced(
    reading: Reading, corrections: Corrections, held: dict[str, Any], values: dict[str, Any]
) -> list[Replacement]:
    return [
        Replacement(reading.rows[0][0], reading.booking.booking_number, name, held[name], value)
        for name, value in values.items()
        if value != held[name] and corrections.stands(name, held[name])
    ]
