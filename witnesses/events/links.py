from uuid import UUID

from ledger.registry import Event
from witnesses.events.cases import WitnessDetails


class CasesLinked(Event, name="witnesses.cases_linked"):
    """In a stream of its own, since whoever may see one of the cases may not see the other."""

    first: UUID
    second: UUID

    def sentence(self) -> str:
        return "The two cases were linked."


class CasesUnlinked(Event, name="witnesses.cases_unlinked"):
    def sentence(self) -> str:
        return "The link between the two cases was removed."


class WitnessCarried(Event, name="witnesses.witness_carried"):
    """It starts their record in `case`. `source` is their record in the other case."""

    case: UUID
    source: UUID
    details: WitnessDetails

    def sentence(self) -> str:
        return f"{self.details.name} was carried in from another case, as a witness."


class WitnessRecognised(Event, name="witnesses.witness_recognised"):
    """For someone who had been added to both cases separately."""

    source: UUID

    def sentence(self) -> str:
        return "They were recorded as the same person as a witness in another case."
