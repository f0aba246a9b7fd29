"""The witness describes the person: in their own words first, then on the scales."""

import random
from collections.abc import Collection, Mapping
from contextlib import suppress
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.acts import Act, operation
from ledger.refusals import Conflict, Invalid, Stale
from ledger.validation import check_fields
from mugshots.queries import check_values
from retrieval import searches
from retrieval.core.interview import OPENING
from witnesses import instructions
from witnesses.events.sessions import (
    AnswersGiven,
    InstructionsAcknowledged,
    LanguageChosen,
    QuestionAsked,
    StatementGiven,
)
from witnesses.limits import LONG_TEXT
from witnesses.models import WitnessSession
from witnesses.operations.session_guards import session_at
from witnesses.operations.viewing import show_lineup_page
from witnesses.queries.sessions import description_of
from witnesses.terms import Kind, Stage, Why

# So that features outside the selected set keep earning unbiased evidence.
RANDOM_EVERY = 7
RANDOM_AFTER_SET = 3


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
    return act.append(session.id, StatementGiven(text=text, addition=bool(session.statements)))


@operation(None)
def acknowledge_instructions(act: Act, *, version: int, language: str | None = None) -> UUID:
    """`language` is the one that they were read in, should another tab have changed it."""
    session = session_at(act, Stage.INSTRUCTIONS)
    if version not in instructions.VERSIONS or language not in (None, session.language):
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


def _choose(session: WitnessSession) -> QuestionAsked | None:
    questions = session.search.questions
    asked = {question["feature"] for question in questions}
    left = [key for key in session.catalogue.in_use if key not in asked]
    if not left:
        return None
    wanted = [key for key in left if key not in session.excluded] or left
    outside = [key for key in wanted if key not in session.selected]
    # A description alone is for choosing fillers, not for telling the gallery apart.
    fixed = session.interview == "fixed" or session.kind == Kind.DESCRIPTION
    opening = session.selected[: None if fixed else max(OPENING, len(session.pinned))]
    beyond = len(asked.difference(opening))
    enough = any(question["enough"] for question in questions)

    if first := [key for key in opening if key in left]:
        return QuestionAsked(feature=first[0], why=Why.FIXED, enough=False)
    if outside and (beyond < RANDOM_AFTER_SET if fixed else (beyond + 1) % RANDOM_EVERY == 0):
        feature = random.Random(session.seed + len(asked)).choice(outside)
        return QuestionAsked(feature=feature, why=Why.RANDOM, enough=enough)
    if fixed:
        return QuestionAsked(feature=wanted[0], why=Why.FIXED, enough=True)
    description = description_of(session, session.search)
    feature, little = searches.next_question(description, wanted) or (wanted[0], True)
    return QuestionAsked(feature=feature, why=Why.ADAPTIVE, enough=enough or little)
