"""Before the questions: the witness checks what was read, and says what stood out."""

from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.acts import Act, operation
from ledger.refusals import Conflict, Invalid
from mugshots.queries import check_values
from retrieval.core.roster import level_of
from retrieval.particulars import Particulars
from witnesses.events.opening import (
    DescriptionConfirmed,
    FactValue,
    PartsChosen,
    ProposalDecision,
    StatementRead,
)
from witnesses.models import WitnessSession
from witnesses.operations.session_guards import session_at
from witnesses.queries import opening
from witnesses.queries.opening import Quoted
from witnesses.terms import IN_OPENING, Stage


def propose_from(act: Act, session: WitnessSession, text: str) -> None:
    """For the statement that is being added to `session`. Call it inside an operation."""
    if not session.by_filters and (found := opening.read(session.catalogue, text)):
        read = StatementRead(statement=len(session.statements), proposals=tuple(found))
        act.append(session.id, read)


@operation(None)
def confirm_description(
    act: Act,
    *,
    answers: Mapping[str, int | None],
    particulars: Particulars,
    proposals_shown: int | None = None,
) -> UUID:
    """All that the witness stands by. A proposal that is not among it is dropped.

    `proposals_shown` keeps a screen from deciding what was proposed after it was drawn.
    """
    session = _describing(act)
    search = session.search
    proposals = opening.proposals_of(session, search)
    if proposals_shown not in (None, len(proposals)):
        raise Conflict(_("You have added to your description. Please check this page again."))
    shown = dict.fromkeys(opening.features_shown(session.catalogue, proposals, search))
    event = confirmation(session, proposals, shown | dict(answers), particulars, on_paper=False)
    recorded = event.model_dump(mode="json", include={"decisions", "on_paper"})
    levels = event.answers | event.derived
    same = all(search.answers.get(key) == value for key, value in levels.items())
    if not (same and (recorded, event.particulars) == (search.confirmation, search.said)):
        act.append(session.id, event)
    return session.id


@operation(None)
def choose_parts(act: Act, *, parts: Collection[str]) -> UUID:
    """What stood out. Questions on those parts come next."""
    session = _describing(act)
    offered = opening.parts_offered(session)
    if not set(parts) <= set(offered):
        raise Invalid(_("Choose from the list."), field="parts")
    chosen = [part for part in offered if part in parts]
    if chosen != session.search.stood_out:
        act.append(session.id, PartsChosen(parts=tuple(chosen)))
    return session.id


def _describing(act: Act) -> WitnessSession:
    session = session_at(act, Stage.QUESTIONS)
    if session.by_filters:
        raise Conflict(_("No questions are asked in this session."))
    return session


def confirmation(
    session: WitnessSession,
    proposals: Sequence[Quoted],
    answers: Mapping[str, int | None],
    particulars: Particulars,
    *,
    on_paper: bool,
) -> DescriptionConfirmed:
    check_values(session.catalogue, answers)
    particulars = particulars.checked()
    decisions = []
    for each in proposals:
        if each.fact == "mark":
            value: FactValue | None = _place_given(each, proposals, particulars)
        elif each.fact == "answer":
            value = answers.get(each.key)
        else:
            value = getattr(particulars, each.fact) or None
        if value is None:
            decisions.append(ProposalDecision(outcome="dropped", value=None))
        else:
            kept = value == each.value
            decisions.append(
                ProposalDecision(outcome="confirmed" if kept else "changed", value=value)
            )
    asked = {
        q["feature"]
        for q in session.search.questions
        if q["answered"] and q["why"] not in IN_OPENING
    }
    # Codings and the photo model know age and height only as points of a scale.
    derived = {
        key: level_of(key, ends)
        for fact, key in opening.MEASURED.items()
        if (ends := getattr(particulars, fact))
        and key in session.catalogue.in_use
        and not (answers.get(key) or key in asked)
    }
    return DescriptionConfirmed(
        decisions=tuple(decisions),
        answers=dict(answers),
        particulars=particulars,
        derived=derived,
        on_paper=on_paper,
    )


def _place_given(mark: Quoted, proposals: Sequence[Quoted], given: Particulars) -> str | None:
    """The mark's own place, or else that of one of its kind that was not proposed."""
    places = [each.place for each in given.marks if each.kind == mark.key]
    if mark.value in places:
        return str(mark.value)
    proposed = {each.value for each in proposals if (each.fact, each.key) == ("mark", mark.key)}
    return next((place for place in places if place not in proposed), None)
