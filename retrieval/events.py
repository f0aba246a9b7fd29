from typing import Any

from ledger.registry import Event
from ledger.typed_text import TypedText
from ledger.validation import in_words


class ModelPublished(Event, name="retrieval.model_published"):
    name: str
    data: dict[str, Any]
    evidence: dict[str, Any]

    def sentence(self) -> str:
        return f"The ranking model {self.name} was stored."


class ModelActivated(Event, name="retrieval.model_activated"):
    name: str
    reason: TypedText
    held: bool

    def sentence(self) -> str:
        return f"The ranker {self.name} was put in force. {self.reason}"


class RosterFitted(Event, name="retrieval.roster_fitted"):
    errors: dict[str, Any]
    searches: int

    def sentence(self) -> str:
        return f"The weight of the roster's facts was refitted on {self.searches:,} searches."


class SetSelected(Event, name="retrieval.set_selected"):
    number: int
    features: tuple[str, ...]
    method: str
    reason: TypedText
    evidence: dict[str, Any]
    targets: int
    held: bool

    def sentence(self) -> str:
        return f"Set {self.number} was put in force: {in_words(self.features)}. {self.reason}"


class FeaturesConstrained(Event, name="retrieval.features_constrained"):
    pinned: tuple[str, ...]
    excluded: tuple[str, ...]

    def sentence(self) -> str:
        pinned, excluded = in_words(self.pinned) or "none", in_words(self.excluded) or "none"
        return f"Pinned features are now: {pinned}. Excluded: {excluded}."


class HoldsReleased(Event, name="retrieval.holds_released"):
    def sentence(self) -> str:
        return "The nightly run may change the ranker and the selected set again."


class MatrixRebuildOrdered(Event, name="retrieval.matrix_rebuild_ordered"):
    def sentence(self) -> str:
        return "The workers were told to rebuild the coding matrix."
