"""Comparing a batch of a roster's bookings with what the department already holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID, uuid4

from accounts.acts import Act
from ledger.redaction import BLOCK
from ledger.store import Entry
from ledger.typed_text import with_texts
from mugshots import journal
from mugshots.bulk_sql.duplicates import Pair
from mugshots.core import aliases, keys
from mugshots.events.records import (
    BookingAmendedWithLooks,
    BookingDetails,
    BookingImportedWithLooks,
    OffenderAmended,
    OffenderDetails,
    OffenderRegistered,
    PersonStated,
    label,
    quoted,
)
from mugshots.history.corrections import Corrections
from mugshots.history.sources import NOTHING, stated
from mugshots.history.versions import differences
from mugshots.importing.bookings import ParsedBooking
from mugshots.importing.staging import EXPUNGED
from mugshots.models import Duplicate
from mugshots.operations import merges, offender_details
from mugshots.operations.imports.known_records import (
    KnownBooking,
    KnownPerson,
    KnownRecords,
    StoredBooking,
)
from mugshots.operations.imports.matching import SOMEONE_ELSE, Rejected, RowMatcher
from mugshots.operations.journal_entries import seal_returning


@dataclass(frozen=True)
class Replacement:
    """A correction by hand that gives way, because the roster's value has changed since."""

    row: int
    booking_number: str
    field: str
    corrected: Any
    new: Any

    def __str__(self) -> str:
        old, new = (quoted(self.field, value) for value in (self.corrected, self.new))
        values = f"{old} by hand, and would become {new}"
        return f"Booking {self.booking_number}: {label(self.field)} was set to {values}."


class ImportPlan:
    """Blanks never overwrite, and only a value that is new in the source replaces a correction.

    A rejected row changes nobody, and a second run finds nothing to do.
    """

    def __init__(self, department: UUID, readings: Sequence[ParsedBooking]) -> None:
        self.barred = journal.barred(department)
        self.recorded: list[Entry] = []
        self.corrected: list[Entry] = []
        self.new_numbers: dict[UUID, str] = {}
        self.pairs: list[Pair] = []
        self.replacements: list[Replacement] = []
        # People who were wholly sealed, and now have a new booking.
        self.returning: set[UUID] = set()
        self.updated: dict[UUID, BookingDetails] = {}
        readable = [reading for reading in readings if not reading.problem]
        numbers = [keys.identifier(reading.booking.booking_number) for reading in readable]
        ids = {keys.identifier(reading.person.person_id) for reading in readable} - {""}
        self.held = KnownRecords(department, {*numbers}, ids)
        self.held.read_histories(
            reading.person
            for reading, number in zip(readable, numbers, strict=True)
            if number not in self.held.by_number
        )
        self.matcher = RowMatcher(self.held)
        self.outcomes = [self._outcome(reading) for reading in readings]

    def carry_out(self, act: Act) -> None:
        """Under the lock under which it was made."""
        act.append_all(self.entries)
        seal_returning(act, self.barred, self.new_numbers)
        for person in self.returning:
            offender_details.reread(act, person)
        changed = [id for id, one in self.held.people.items() if one.details is not one.stored]
        merges.find_duplicates(act, offenders=changed, known=self.pairs)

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

    def _outcome(self, reading: ParsedBooking) -> str:
        booking, number = reading.booking, keys.identifier(reading.booking.booking_number)
        known = None if reading.problem else self.matcher.booking_for(reading, number)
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

    def _create(self, reading: ParsedBooking, number: str) -> str:
        said, details, id = reading.person, reading.booking, uuid4()
        key = keys.identifier(said.person_id)
        if person := self.matcher.person_for(reading, key):
            self.matcher.check_birth(person, said, details.booked_on, id)
            if person.sealed:
                self.returning.add(person.id)
        else:
            offender = uuid4()
            person = self.held.add(KnownPerson(offender, offender, said))
            if key:
                self.held.by_id[key] = person
        booked = KnownBooking(id, details.booked_on, number, details.age, details.height_cm)
        self.held.book(person, booked, said)
        self._learn(reading, person, said)
        event = BookingImportedWithLooks(
            offender=person.id, details=details, flags=tuple(reading.flags), person=said
        )
        self.recorded.append(Entry(id, event))
        self.new_numbers[id] = number
        return "created"

    def _update(self, known: StoredBooking, reading: ParsedBooking) -> str:
        person = self.held.people[known.filed_under]
        repeated = reading.person.model_dump_json() == known.person_as_read
        before = self.updated.get(known.id) or known.details
        _keep_blacked_out(reading, before, known.flags)
        after, replaced = self._overlaid(known, before, reading)
        if (after is not before or not repeated) and self.matcher.is_stranger(
            reading, person, known.id
        ):
            raise Rejected(f"This booking number {SOMEONE_ELSE}")
        if reading.booking.booking_number != known.booking_number:
            # Its photos must follow it to the number that it has now.
            reading.booking = reading.booking.model_copy(
                update={"booking_number": known.booking_number}
            )
        if known.sealed:
            return "unchanged"
        said, twin = (NOTHING, None) if repeated else self.matcher.said_of(known, person, reading)
        said = self._if_new(known, person, said)
        if said is not NOTHING or after.booked_on != before.booked_on:
            self.matcher.check_birth(person, said, after.booked_on, known.id)
        self.replacements += replaced
        if twin:
            self.pairs.append((twin.holder, person.holder, Duplicate.Why.IDENTIFIER.value))
        changed = differences(before, after) if after is not before else ()
        # Flags that someone has cleared stay cleared until the row itself changes.
        if known.flags and known.flags != reading.flags:
            changed += ("flags",)
        if changed:
            event = BookingAmendedWithLooks(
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
        self, known: StoredBooking, before: BookingDetails, reading: ParsedBooking
    ) -> tuple[BookingDetails, list[Replacement]]:
        held = vars(before)
        news = {n: v for n, v in vars(reading.booking).items() if v and v != held[n]}
        news.pop("booking_number", None)
        if not before.weight_lb:
            # The same weight in other units is nothing new.
            news.pop("weight_lb", None)
        if not news:
            return before, []
        corrections = Corrections.to_booking(self.held.changes(known.id)[known.id])
        values = {name: corrections.resolve(name, value) for name, value in news.items()}
        if "aliases" in news:
            values["aliases"] = corrections.extended("aliases", before.aliases, news["aliases"])
            del values["aliases"][aliases.MOST :]
        single = {name: values[name] for name in values if name not in ("aliases", "weight_lb")}
        if values.get("weight_kg", before.weight_kg) != before.weight_kg:
            values["weight_lb"] = reading.booking.weight_lb
        return before.model_copy(update=values), _replaced(reading, corrections, held, single)

    def _if_new(
        self, known: StoredBooking, person: KnownPerson, said: OffenderDetails
    ) -> OffenderDetails:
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

    def _learn(self, reading: ParsedBooking, person: KnownPerson, said: OffenderDetails) -> None:
        if vars(said) == (held := vars(person.details)):
            return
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


def _keep_blacked_out(reading: ParsedBooking, held: BookingDetails, flags: list[str]) -> None:
    """The same row again must not bring back a name that an expungement took out of it."""
    texts = [held.charges, *flags, *(mark.description for mark in held.marks)]
    if not (blacked := [line for line in "\n".join(texts).split("\n") if BLOCK in line]):
        return

    def line_as_held(line: str) -> str:
        fits = (old for old in blacked if re.fullmatch(re.escape(old).replace(BLOCK, "."), line))
        return next(fits, line)

    def as_held(path: str, text: str) -> str:
        return "\n".join(map(line_as_held, text.split("\n")))

    said = reading.booking.model_dump()
    free_text = with_texts({"charges": said["charges"], "marks": said["marks"]}, as_held)
    reading.booking = BookingDetails(**said | free_text)
    reading.flags = with_texts(reading.flags, as_held)


def _replaced(
    reading: ParsedBooking, corrections: Corrections, held: dict[str, Any], values: dict[str, Any]
) -> list[Replacement]:
    return [
        Replacement(reading.rows[0][0], reading.booking.booking_number, name, held[name], value)
        for name, value in values.items()
        if value != held[name] and corrections.stands(name, held[name])
    ]
