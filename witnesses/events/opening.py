"""What comes before the questions: what was read in the witness's words, and what stood out."""

from typing import Literal

from accounts import customs
from ledger.registry import Event, Value
from ledger.validation import in_words
from retrieval.particulars import Particulars, SeenMark, span

Fact = Literal["answer", "sex", "age", "height_cm", "mark"]
# A level, the two ends of a range, or a sex or a mark's place.
FactValue = int | tuple[int, int] | str


class Proposal(Value):
    """It points into the statement and holds none of its words, so a redaction there covers it."""

    fact: Fact
    # An answer's feature, or a mark's kind.
    key: str
    value: FactValue
    start: int
    end: int


class ProposalDecision(Value):
    outcome: Literal["confirmed", "changed", "dropped"]
    # What stands in the proposal's place.
    value: FactValue | None


def fact_in_words(fact: Fact, key: str, value: FactValue) -> str:
    if isinstance(value, tuple):
        return (
            f"aged {span(value)}" if fact == "age" else f"{customs.current().heights(value)} tall"
        )
    if isinstance(value, int):
        return f"{in_words((key,))} {value}"
    if fact == "mark":
        return str(SeenMark(kind=key, place=value))
    return "male" if value == "M" else "female"


class StatementRead(Event, name="witnesses.statement_read"):
    # Which of the session's statements, from 0.
    statement: int
    proposals: tuple[Proposal, ...]

    def sentence(self) -> str:
        said = "; ".join(fact_in_words(each.fact, each.key, each.value) for each in self.proposals)
        return f"Mugbook read those words and proposed, to count only if confirmed: {said}."


class DescriptionConfirmed(Event, name="witnesses.description_confirmed"):
    """It replaces any earlier one, and withdraws a question that was waiting for its answer."""

    # For the session's proposals in order, as far as they had been shown.
    decisions: tuple[ProposalDecision, ...]
    # None takes an answer back.
    answers: dict[str, int | None]
    particulars: Particulars
    # The points of the age and height scales that the particulars fall on.
    derived: dict[str, int]
    # An officer decided, from a statement taken on paper.
    on_paper: bool

    def sentence(self) -> str:
        who = "The officer" if self.on_paper else "The witness"
        outcomes = [each.outcome for each in self.decisions]
        counts = ", ".join(f"{each} {outcomes.count(each)}" for each in dict.fromkeys(outcomes))
        levels = (fact_in_words("answer", k, value) for k, value in self.answers.items() if value)
        given = "; ".join(filter(None, [self.particulars.in_words(), *levels])) or "nothing"
        checked = f" checked what was proposed ({counts}) and" if counts else ""
        return f"{who}{checked} gave as the outline of the person: {given}."


class PartsChosen(Event, name="witnesses.parts_chosen"):
    """It withdraws a question that was waiting for its answer."""

    # Groups of the catalogue.
    parts: tuple[str, ...]

    def sentence(self) -> str:
        parts = "; ".join(self.parts).lower() or "nothing"
        return f"Asked what stood out, the witness chose: {parts}."
