from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import Any
from uuid import UUID

from accounts import customs
from ledger.registry import Event, Value
from ledger.typed_text import TypedText
from mugshots.core.names import full_name
from mugshots.core.strangers import Facts

_BOOKING_FACTS = {"age", "booked_on", "height_cm"}
_LABELS = {
    "person_id": "person ID",
    "birth_year": "year of birth",
    "booked_on": "booking date",
    "height_cm": "height",
    "weight_kg": "weight",
    "marks_checked": "list of marks complete",
}


class OffenderDetails(Value):
    person_id: str = ""
    surname: str = ""
    given_names: str = ""
    birth_date: date | None = None
    birth_year: int | None = None
    sex: str = ""
    race: str = ""

    def facts(self, booking: "BookingBasics | None" = None) -> Facts:
        person = Facts(**self.model_dump(exclude={"person_id"}))
        return replace(person, **booking.model_dump(include=_BOOKING_FACTS)) if booking else person


class OffenderRegistered(Event, name="mugshots.offender_registered"):
    details: OffenderDetails

    def sentence(self) -> str:
        return "The offender was registered."


class OffenderCorrected(Event, name="mugshots.offender_corrected"):
    details: OffenderDetails
    changed: tuple[str, ...]

    def sentence(self) -> str:
        return f"The offender's record was corrected{_changes(self.changed, None, self.details)}."


class OffenderAmended(OffenderCorrected, name="mugshots.offender_corrected", schema=2):
    before: OffenderDetails
    # Otherwise the record followed what its bookings' rows say.
    by_hand: bool

    def sentence(self) -> str:
        verb = "corrected" if self.by_hand else "updated"
        changes = _changes(self.changed, self.before, self.details)
        return f"The offender's record was {verb}{changes}."


class OffenderReopened(Event, name="mugshots.offender_reopened"):
    """Someone whose every booking is sealed was registered again by hand, with these details."""

    details: OffenderDetails

    def sentence(self) -> str:
        return "The offender's details were entered."


class ReopeningEnded(Event, name="mugshots.reopening_ended"):
    """From here on, whether the person is sealed again follows from their bookings alone."""

    def sentence(self) -> str:
        return "The offender's record was checked against their bookings."


class Mark(Value):
    kind: str
    place: str = ""
    description: str = ""

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.kind, self.place, self.description]))


class BookingBasics(Value):
    """What the earlier schemas of a booking's events hold."""

    booking_number: str
    booked_on: date | None = None
    age: int | None = None
    height_cm: int | None = None
    weight_kg: int | None = None
    hair: str = ""
    eyes: str = ""
    charges: str = ""
    marks: list[Mark] = []
    marks_checked: bool = False

    def facts(self) -> Facts:
        return Facts(**self.model_dump(include=_BOOKING_FACTS))


class BookingDetails(BookingBasics):
    build: str = ""
    complexion: str = ""
    facial_hair: str = ""
    glasses: str = ""
    # The weight as it was given, if that was in pounds. Whole kilograms cannot give it back.
    weight_lb: int | None = None
    aliases: list[str] = []


class BookingRecorded(Event, name="mugshots.booking_recorded"):
    offender: UUID
    details: BookingBasics
    flags: tuple[str, ...] = ()

    def sentence(self) -> str:
        return f"Booking {self.details.booking_number} was recorded."


class BookingImported(BookingRecorded, name="mugshots.booking_recorded", schema=2):
    # What its row said of the person. It is kept here so that it goes when the booking does.
    person: OffenderDetails


class BookingRecordedWithLooks(BookingRecorded, name="mugshots.booking_recorded", schema=3):
    details: BookingDetails


class BookingImportedWithLooks(BookingImported, name="mugshots.booking_recorded", schema=4):
    details: BookingDetails


class PersonStated(Event, name="mugshots.person_stated"):
    """What a booking's row now says of the person."""

    person: OffenderDetails
    # No row was kept for this booking, so it was worked out from the offender's history.
    presumed: bool = False

    def sentence(self) -> str:
        name = full_name(self.person.surname, self.person.given_names)
        return f"The booking's details of the person were noted{name and f', as “{name}”'}."


class CorrectionSetAside(Event, name="mugshots.correction_set_aside"):
    """A respelling of a name that only this sealed booking gives. It returns on unsealing."""

    field: str
    value: str

    def sentence(self) -> str:
        return f"The spelling “{self.value}” was kept with this booking."


class BookingCorrected(Event, name="mugshots.booking_corrected"):
    details: BookingBasics
    changed: tuple[str, ...]
    flags: tuple[str, ...] = ()

    def sentence(self) -> str:
        changes = _changes(self.changed, None, self.details)
        return f"Booking {self.details.booking_number} was corrected{changes}."


class BookingAmended(BookingCorrected, name="mugshots.booking_corrected", schema=2):
    before: BookingBasics
    by_hand: bool

    def sentence(self) -> str:
        verb = "corrected" if self.by_hand else "updated by an import"
        changes = _changes(self.changed, self.before, self.details)
        return f"Booking {self.details.booking_number} was {verb}{changes}."


class BookingAmendedWithLooks(BookingAmended, name="mugshots.booking_corrected", schema=3):
    details: BookingDetails
    before: BookingDetails


class BookingRetained(Event, name="mugshots.booking_retained"):
    until: date
    reason: TypedText

    def sentence(self) -> str:
        return f"The booking was reviewed, and is kept until {self.until}: “{self.reason}”"


class OffenderMerged(Event, name="mugshots.offender_merged"):
    into: UUID

    def sentence(self) -> str:
        return "The record was merged into another of the same person."


class MergeUndone(Event, name="mugshots.merge_undone"):
    def sentence(self) -> str:
        return "The merge was undone, and the record has its own bookings again."


class DuplicateSuspected(Event, name="mugshots.duplicate_suspected"):
    first: UUID
    second: UUID
    why: str

    def sentence(self) -> str:
        return f"Two records were listed for review, because they share a {self.why}."


class DuplicateDismissed(Event, name="mugshots.duplicate_dismissed"):
    def sentence(self) -> str:
        return "The two records were judged to be different people."


OFFENDER_CORRECTIONS = (OffenderCorrected, OffenderAmended)
BOOKING_RECORDINGS = (
    *(BookingRecorded, BookingImported),
    *(BookingRecordedWithLooks, BookingImportedWithLooks),
)
BOOKING_CORRECTIONS = (BookingCorrected, BookingAmended, BookingAmendedWithLooks)
# Everything that tells who an offender is, or what a booking was.
RECORD_CHANGES = (
    *(OffenderRegistered, *OFFENDER_CORRECTIONS, OffenderReopened, OffenderMerged, MergeUndone),
    *(*BOOKING_RECORDINGS, *BOOKING_CORRECTIONS, BookingRetained),
    *(PersonStated, CorrectionSetAside, ReopeningEnded),
)


def label(field: str) -> str:
    return _LABELS.get(field, field.replace("_", " "))


def quoted(field: str, value: Any, pounds: int | None = None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if field == "height_cm":
        value = customs.current().height(value)
    elif field == "weight_kg":
        value = customs.current().weight(value, pounds)
    elif isinstance(value, date):
        value = customs.current().day(value)
    elif isinstance(value, list):
        value = "; ".join(map(str, value))
    return f"“{value}”" if value else "blank"


def _changes(fields: Iterable[str], before: Value | None, after: Value) -> str:
    def value(details: Value, field: str) -> str:
        return quoted(field, getattr(details, field), vars(details).get("weight_lb"))

    def change(field: str) -> str:
        if field == "flags":
            return "the import's flags"
        if before and value(before, field) == value(after, field):
            # As it is once the value in between has been expunged.
            return ""
        old = f" from {value(before, field)}" if before else ""
        return f"{label(field)}{old} to {value(after, field)}"

    named = dict.fromkeys("weight_kg" if field == "weight_lb" else field for field in fields)
    said = "; ".join(filter(None, map(change, named)))
    return said and f": {said}"
