from uuid import UUID

from ledger.registry import Event
from ledger.typed_text import TypedText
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
    seconds: float = 0

    @property
    def assessed(self) -> int:
        return len(self.packed) - self.packed.count(NOT_ASSESSED)

    def sentence(self) -> str:
        return f"The photo was coded on {self.assessed} features."


class CodingCorrected(Event, name="mugshots.coding_corrected"):
    catalogue: UUID
    packed: str
    changed: tuple[str, ...]
    seconds: float = 0

    def sentence(self) -> str:
        if self.seconds:
            return f"A coding was extended by {len(self.changed)} features."
        return f"A coding was corrected: {in_words(self.changed)}."


class CodingWithdrawn(Event, name="mugshots.coding_withdrawn"):
    reason: TypedText

    def sentence(self) -> str:
        return f"A coding was withdrawn: “{self.reason}”"


CODING_CHANGES = (CodingRecorded, CodingCorrected, CodingWithdrawn)
