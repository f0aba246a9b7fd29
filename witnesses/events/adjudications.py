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
        relation = "independent of" if self.independent else "not independent of"
        return f"Adjudicated as {self.finding}, on a basis {relation} the pick: “{self.basis}”"
