from uuid import UUID

from ledger.registry import Event
from ledger.typed_text import TypedText
from witnesses.terms import Finding


class Adjudicated(Event, name="witnesses.adjudicated"):
    finding: Finding
    offender: UUID | None
    basis: TypedText
    independent: bool

    def sentence(self) -> str:
        return self.sentence_for(self.finding)

    def sentence_for(self, found: str) -> str:
        """For a reader who may learn whom it is about, `found` names them."""
        relation = "independent of" if self.independent else "not independent of"
        return f"Adjudicated: {found}, on a basis {relation} the pick: “{self.basis}”"
