"""What was proposed and what was made of it, for a session's page and the disclosure pack alike."""

from collections.abc import Callable
from operator import attrgetter

from witnesses.events.opening import FactValue, fact_in_words
from witnesses.models import Search, WitnessSession
from witnesses.queries.opening import Quoted, proposals_of


def proposal_rows(
    session: WitnessSession, search: Search, quote: Callable[[Quoted], str] = attrgetter("words")
) -> list[tuple[str, str, str]]:
    """The words, the proposal and the decision. A revision lists only what it decided anew."""
    proposals = proposals_of(session, search)
    if search.number > 1:
        before = proposals_of(session, session.searches.get(number=search.number - 1))
        proposals = [now for now, then in zip(proposals, before, strict=True) if now != then]
    by = " by the officer" if search.confirmation and search.confirmation["on_paper"] else ""
    return [
        (quote(each), _said(session, each, each.value), _decided(session, each, by))
        for each in proposals
    ]


def _said(session: WitnessSession, proposal: Quoted, value: FactValue) -> str:
    if isinstance(value, int):
        entry = session.catalogue.entries[proposal.key]
        words = entry.point_words[value - 1]
        return f"{entry.label}: {value}{f', {words}' * bool(words)}"
    return fact_in_words(proposal.fact, proposal.key, value).capitalize()


def _decided(session: WitnessSession, proposal: Quoted, by: str) -> str:
    decision = proposal.decision
    if decision is None:
        return "Not confirmed, so not used"
    if decision.outcome == "changed" and decision.value is not None:
        return f"Changed{by}. {_said(session, proposal, decision.value)}"
    return f"{decision.outcome.capitalize()}{by}"


def opening_facts(search: Search) -> list[tuple[str, str]]:
    said = search.said.in_words()
    facts = [("Sex, age, height and marks", said.capitalize())] if said else []
    if search.stood_out is not None:
        facts.append(("What stood out", "; ".join(search.stood_out) or "Nothing"))
    return facts
