"""Which booking and which person a roster's row is about, and whether it can be."""

from collections.abc import Iterable
from datetime import date
from uuid import UUID

from django.utils import timezone

from mugshots.core import keys
from mugshots.core.births import booked_before_birth
from mugshots.core.strangers import alike, is_stranger
from mugshots.events.records import OffenderDetails
from mugshots.history.sources import NOTHING
from mugshots.importing.bookings import ParsedBooking
from mugshots.operations.imports.known_records import KnownPerson, KnownRecords, StoredBooking

SOMEONE_ELSE = "belongs to someone else: it has another name, sex, birth or booking date."


class Rejected(Exception):
    pass


class RowMatcher:
    """It changes nothing."""

    def __init__(self, held: KnownRecords) -> None:
        self.held, self.today = held, timezone.localdate()

    def booking_for(self, reading: ParsedBooking, number: str) -> StoredBooking | None:
        """The one with this number, or else the one that had it until it was corrected."""
        current, day = self.held.by_number.get(number), reading.booking.booked_on
        if not (formers := self.held.once_numbered.get(number)):
            return current
        fitting = [one for one in (current, *formers) if one and self._fits(reading, one)]
        return min(fitting, key=lambda one: one.booked_on != day, default=current)

    def _fits(self, reading: ParsedBooking, booking: StoredBooking) -> bool:
        """A number that was given by mistake is likely someone's, so the row must bear it out."""
        person, day = self.held.people[booking.filed_under], reading.booking.booked_on
        borne_out = self._shares_a_name(reading, person) or (
            not reading.person.surname and day in (None, booking.booked_on)
        )
        return borne_out and not self.is_stranger(reading, person, booking.id)

    def _shares_a_name(self, reading: ParsedBooking, person: KnownPerson) -> bool:
        said = reading.person
        return bool(said.surname) and any(
            one.surname
            and alike(said.surname, one.surname)
            and alike(said.given_names, one.given_names)
            for one in (person.details.facts(), *self.held.former_facts(person, None))
        )

    def is_stranger(
        self, reading: ParsedBooking, person: KnownPerson, booking: UUID | None = None
    ) -> bool:
        said, held = reading.person, person.details
        same_name = (said.surname, said.given_names) == (held.surname, held.given_names)
        if said.surname and same_name and said.sex in ("", held.sex):
            return False
        row, known = said.facts(reading.booking), [*self.held.facts(person, booking)]

        def stranger() -> bool:
            return is_stranger(row, known, today=self.today, same_booking=bool(booking))

        if not stranger():
            return False
        known += self.held.former_facts(person, booking)
        return stranger()

    def person_for(self, reading: ParsedBooking, key: str) -> KnownPerson | None:
        """Whoever has this person ID, or else had it until it was corrected."""
        current = self.held.by_id.get(key)
        formers = self.held.once_identified.get(key, ())
        named = [
            one
            for one in (current, *formers)
            if one and formers and self._shares_a_name(reading, one)
        ]
        for person in filter(None, (*named, current)):
            if not self.is_stranger(reading, person):
                return person
        if current:
            raise Rejected(f"This person ID {SOMEONE_ELSE}")
        return None

    def said_of(
        self, known: StoredBooking, person: KnownPerson, reading: ParsedBooking
    ) -> tuple[OffenderDetails, KnownPerson | None]:
        """What the row says of this very record, and any other that has the row's person ID."""
        said = reading.person
        anonymous = said.model_copy(update={"person_id": ""})
        stand_in = said.person_id == keys.stand_in(person.holder)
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
        if named and self.is_stranger(reading, named):
            raise Rejected(f"This person ID {SOMEONE_ELSE}")
        return (anonymous, named) if named else (said, None)

    def check_birth(
        self, person: KnownPerson, said: OffenderDetails, day: date | None, booking: UUID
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
