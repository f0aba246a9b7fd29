"""What was read in a witness's words, and how far they are through the steps before questions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from mugshots.models import Catalogue
from retrieval.particulars import AGES, HEIGHTS_CM
from witnesses.core.statements.reader import read_statement
from witnesses.events.opening import Fact, FactValue, Proposal, ProposalDecision
from witnesses.models import Search, WitnessSession
from witnesses.queries.vocabulary import vocabulary_of
from witnesses.terms import IN_OPENING, Opening, Why

# The scale that is asked along with sex, age and height, in a catalogue that has it.
BUILD = "build"
# The scale that each measurement falls on.
MEASURED = {"age": "age", "height_cm": "height"}
_RANGES = {"age": AGES, "height_cm": HEIGHTS_CM}


@dataclass(frozen=True)
class Quoted:
    """A proposal beside the words that it came from."""

    fact: Fact
    key: str
    value: FactValue
    statement: int
    start: int
    end: int
    words: str
    decision: ProposalDecision | None = None

    @classmethod
    def of(
        cls, found: Proposal, text: str, statement: int = 0, made: ProposalDecision | None = None
    ) -> "Quoted":
        words = text[found.start : found.end]
        return cls(**dict(found), statement=statement, words=words, decision=made)


def read(catalogue: Catalogue, text: str) -> list[Proposal]:
    """Only what the witness could go on to confirm. "Young, about 20" gives the years alone."""
    found = (Proposal(**vars(each)) for each in read_statement(text, vocabulary_of(catalogue)))
    usable = [each for each in found if _is_usable(catalogue, each)]
    measured = {MEASURED.get(each.fact) for each in usable}
    return [each for each in usable if each.key not in measured]


def _is_usable(catalogue: Catalogue, proposal: Proposal) -> bool:
    if isinstance(proposal.value, tuple):
        least, most = _RANGES[proposal.fact]
        return least <= proposal.value[0] <= proposal.value[1] <= most
    return proposal.fact != "answer" or proposal.key in catalogue.in_use


def read_unsaved(catalogue: Catalogue, text: str) -> list[Quoted]:
    return [Quoted.of(each, text) for each in read(catalogue, text)]


def proposals_of(session: WitnessSession, search: Search) -> list[Quoted]:
    """With what had been decided of each by the time of this search."""
    found = []
    decisions = search.confirmation["decisions"] if search.confirmation else []
    for stored, decided in zip_longest(session.proposals, decisions):
        proposal = Proposal(**{name: stored[name] for name in Proposal.model_fields})
        number, made = stored["statement"], decided and ProposalDecision(**decided)
        found.append(Quoted.of(proposal, session.statements[number]["text"], number, made))
    return found


def features_shown(
    catalogue: Catalogue, proposals: Iterable[Quoted], search: Search | None = None
) -> list[str]:
    """The scales of the screen on which proposals are confirmed."""
    keys = [BUILD] if BUILD in catalogue.in_use else []
    keys += [each.key for each in proposals if each.fact == "answer"]
    turns = search.questions if search else ()
    keys += [q["feature"] for q in turns if q["why"] in (Why.STATEMENT, Why.OPENING)]
    return list(dict.fromkeys(keys))


def parts_offered(session: WitnessSession) -> Sequence[str]:
    """None where the choice could change nothing."""
    entries = (session.catalogue.entries[key] for key in session.catalogue.in_use)
    parts = list(dict.fromkeys(entry.group for entry in entries if entry.group))
    return parts if len(parts) > 1 and not (session.in_fixed_order or session.by_filters) else []


def step_due(session: WitnessSession) -> Opening | None:
    """Answering any question passes over the opening, so a program need not know of it."""
    search = session.search
    asked = (q for q in search.questions if q["answered"] and q["why"] not in IN_OPENING)
    # A paper statement's "don't know" was put to no one here.
    begun = any(q["value"] or q["why"] != Why.VOLUNTEERED for q in asked)
    if begun or session.by_filters or search.number > 1 or search.stood_out is not None:
        return None
    if not search.confirmation or search.confirmation["on_paper"]:
        return Opening.CONFIRM
    return Opening.STOOD_OUT if parts_offered(session) else None
