from uuid import UUID

from ledger.registry import Event
from ledger.validation import in_words
from mugshots.core.packing import NOT_ASSESSED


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
