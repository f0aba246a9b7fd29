from datetime import date
from uuid import UUID

from ledger.registry import Event, Value
from ledger.validation import in_words
from mugshots.core.packing import NOT_ASSESSED


class CatalogueEntry(Value):
    key: str
    label: str
    low: str
    high: str
    question: str = ""
    group: str = ""
    changeable: bool = False
    retired: bool = False


class CataloguePublished(Event, name="mugshots.catalogue_published"):
    features: tuple[CatalogueEntry, ...]
    changed: tuple[str, ...]

    def sentence(self) -> str:
        in_use = sum(not feature.retired for feature in self.features)
        what = in_words(self.changed) if len(self.changed) <= 5 else f"{len(self.changed)} features"
        return (
            f"The catalogue was published with {in_use} features in use (new or changed: {what})."
        )


class OffenderDetails(Value):
    person_id: str = ""
    surname: str = ""
    given_names: str = ""
    birth_date: date | None = None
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

    def sentence(self) -> str:
        return f"Booking {self.details.booking_number} was recorded."


class BookingCorrected(Event, name="mugshots.booking_corrected"):
    details: BookingDetails
    changed: tuple[str, ...]

    def sentence(self) -> str:
        return f"Booking {self.details.booking_number} was corrected: {in_words(self.changed)}."


class PhotoAdded(Event, name="mugshots.photo_added"):
    booking: UUID
    taken_on: date | None
    original_sha256: str
    shown_sha256: str

    def sentence(self) -> str:
        return "A photo was added." if self.shown_sha256 else "A photo was listed without an image."


class PhotoRedated(Event, name="mugshots.photo_redated"):
    taken_on: date | None

    def sentence(self) -> str:
        return f"The photo's date was corrected to {self.taken_on or 'that of its booking'}."


class PhotoWithdrawn(Event, name="mugshots.photo_withdrawn"):
    reason: str

    def sentence(self) -> str:
        return f"The photo was withdrawn from searches: “{self.reason}”"


class PhotoReinstated(Event, name="mugshots.photo_reinstated"):
    reason: str

    def sentence(self) -> str:
        return f"The photo was returned to searches: “{self.reason}”"


class RaterEnrolled(Event, name="mugshots.rater_enrolled"):
    name: str
    user: UUID | None

    def sentence(self) -> str:
        return f"{self.name} was enrolled as a rater."


class CodingRecorded(Event, name="mugshots.coding_recorded"):
    photo: UUID
    rater: UUID | None
    catalogue: UUID
    packed: str  # see mugshots.core.packing

    def sentence(self) -> str:
        return f"The photo was coded on {len(self.packed.replace(NOT_ASSESSED, ''))} features."


class CodingCorrected(Event, name="mugshots.coding_corrected"):
    catalogue: UUID
    packed: str
    changed: tuple[str, ...]

    def sentence(self) -> str:
        return f"A coding was corrected: {in_words(self.changed)}."


class CodingWithdrawn(Event, name="mugshots.coding_withdrawn"):
    reason: str

    def sentence(self) -> str:
        return f"A coding was withdrawn: “{self.reason}”"
