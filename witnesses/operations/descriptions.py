"""The witness describes the person: in their own words first, then on the scales."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.acts import Act, operation
from ledger.refusals import Conflict, Invalid, Stale
from ledger.validation import check_fields
from mugshots.queries import check_values
from retrieval import searches
from witnesses import instructions
from witnesses.core import interview
from witnesses.events.sessions import (
    AnswersGiven,
    InstructionsAcknowledged,
    LanguageChosen,
    QuestionAskedWithProgress,
    StatementGiven,
)
from witnesses.limits import LONG_TEXT
from witnesses.models import WitnessSession
from witnesses.operations.opening import propose_from
from witnesses.operations.session_guards import session_at
from witnesses.operations.viewing import show_lineup_page
from witnesses.queries.sessions import description_of
from witnesses.terms import Stage, Why

# The opening asks for sex, age, height and build.
OPENING_FACTS = 4


def checked_statement(text: str) -> str:
    if not 0 < len(text.strip()) <= LONG_TEXT or "\0" in text:
        raise Invalid(_("Write what you remember, in up to 10,000 characters."), field="text")
    return text.strip()


@operation(None)
def choose_language(act: Act, *, language: str) -> UUID:
    """Until the instructions are acknowledged, so that one language covers all that follows."""
    session = session_at(act, Stage.STATEMENT, Stage.INSTRUCTIONS)
    check_fields(WitnessSession, {"language": language})
    if language != session.language:
        act.append(session.id, LanguageChosen(language=language))
    return session.id


@operation(None)
def give_statement(act: Act, *, text: str) -> UUID:
    """The first statement is the description. Later ones add to it and never replace it."""
    session = session_at(act, Stage.STATEMENT, Stage.INSTRUCTIONS, Stage.QUESTIONS, Stage.VIEWING)
    if session.is_drill and not (session.describe_from and session.describe_from <= act.at):
        raise Conflict(_("Look at the face and wait for the timer first."))
    text = checked_statement(text)
    if any(earlier["text"] == text for earlier in session.statements):
        raise Conflict(_("That is already in your description."))
    act.append(session.id, StatementGiven(text=text, addition=bool(session.statements)))
    # Once photos are on view the answers are locked, and a lineup has none.
    if session.stage != Stage.VIEWING and not session.is_lineup:
        propose_from(act, session, text)
    return session.id


@operation(None)
def acknowledge_instructions(act: Act, *, version: int, language: str | None = None) -> UUID:
    """`language` is the one that they were read in, should another tab have changed it."""
    session = session_at(act, Stage.INSTRUCTIONS)
    current = instructions.may_acknowledge(session.department_id, version)
    if not current or language not in (None, session.language):
        raise Conflict(_("The instructions have changed. Please read them again."))
    text = instructions.for_session(session, version)
    act.append(
        session.id,
        InstructionsAcknowledged(version=version, language=session.language, text=text),
    )
    if session.is_lineup:
        show_lineup_page(act, session)
    return session.id


@operation(None)
def give_answers(
    act: Act, *, answers: Mapping[str, int | None], certain: Collection[str] = ()
) -> UUID:
    """None is "I don't know". An answer may change until the first photo is shown."""
    session = session_at(act, Stage.QUESTIONS)
    if not answers:
        raise Invalid(_("Give at least one answer."), field="answers")
    check_values(session.catalogue, answers)
    if any(key not in answers for key in certain):
        raise Invalid("Only an answer in this request can be marked certain.", field="certain")
    sure = {key for key in certain if answers[key]}
    before = {
        question["feature"]: (question["value"], question["certain"])
        for question in session.search.questions
        if question["answered"]
    }
    if new := {k: value for k, value in answers.items() if before.get(k) != (value, k in sure)}:
        whole = len(answers) == len(session.catalogue.in_use)
        given = AnswersGiven(
            answers=new,
            certain=tuple(key for key in new if key in sure),
            changed=tuple(key for key in new if key in before),
            unasked=Why.FIXED if whole else Why.VOLUNTEERED,
        )
        act.append(session.id, given)
    return session.id


def ask_next_question(act: Act, session: WitnessSession) -> bool:
    """Record the next question before it is put. False if one is waiting or none is left."""
    if session.stage != Stage.QUESTIONS or session.by_filters:
        return False
    if not all(question["answered"] for question in session.search.questions):
        return False
    # Choosing takes a scan, so it happens outside the lock. Another tab may get there first.
    if question := _choose(session):
        with suppress(Stale):
            act.append(session.id, question, session.version)
    return question is not None


def _choose(session: WitnessSession) -> QuestionAskedWithProgress | None:
    search, catalogue = session.search, session.catalogue
    plan = interview.Plan(
        scales={catalogue.slots[key]: catalogue.entries[key] for key in catalogue.in_use},
        selected=session.selected,
        pinned=session.pinned,
        excluded=session.excluded,
        fixed=session.in_fixed_order,
        seed=session.seed,
        stood_out=search.stood_out or (),
        woman=search.said.sex == "F",
        facts=OPENING_FACTS if search.confirmation else 0,
    )
    turns = [
        interview.Turn(q["feature"], q["why"], q["value"], q["enough"]) for q in search.questions
    ]
    choice = interview.choose(
        plan, turns, lambda: searches.outlook(description_of(session, search))
    )
    if choice is None:
        return None
    return QuestionAskedWithProgress(
        feature=choice.feature, why=Why(choice.why), enough=choice.enough, left=choice.left
    )
