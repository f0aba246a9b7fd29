from datetime import date
from uuid import UUID

from ledger.registry import Event, Value
from ledger.typed_text import TypedText
from ledger.validation import in_words


class OffenderDetails(Value):
    person_id: str = ""
    surname: str = ""
    given_names: str = ""
    birth_date: date | None = None
    birth_year: int | None = None
    sex: str = ""
    race: str = ""


class OffenderRegistered(Event, name="mugshots.offender_registered"):
    details: OffenderDetails

    def sentence(self) -> str:
        return "The offender was registered."


class OffenderCorrected(Event, name="mugshots.offender_corrected"):
    details: OffenderDetails
    changed: tuple[str, ...]

    def sentence(self) -> str:
        return f"The offender's record was corrected: {in_words(self.changed)}."


class Mark(Value):
    kind: str
    place: str = ""
    description: str = ""


class BookingDetails(Value):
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


class BookingRecorded(Event, name="mugshots.booking_recorded"):
    offender: UUID
    details: BookingDetails
    flags: tuple[str, ...] = ()

    def sentence(self) -> str:
        return f"Booking {self.details.booking_number} was recorded."


class BookingCorrected(Event, name="mugshots.booking_corrected"):
    details: BookingDetails
    changed: tuple[str, ...]
    flags: tuple[str, ...] = ()

    def sentence(self) -> str:
        return f"Booking {self.details.booking_number} was corrected: {in_words(self.changed)}."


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
