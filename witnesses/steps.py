"""Everything that a witness is ever told, for the pages and the API alike.

Nothing here may hold a name, an offender's or photo's id, a score or a rank.
"""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from math import ceil
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.acts import Act
from ledger.refusals import NotFound
from retrieval.queries import showable
from witnesses import instructions
from witnesses.instructions import question_wording
from witnesses.models import EXPOSURE, WitnessSession, hot_path
from witnesses.operations.descriptions import ask_next_question
from witnesses.operations.session_guards import own_session
from witnesses.queries.faces import displayable
from witnesses.queries.sessions import page_left_unanswered
from witnesses.terms import Kind, Stage, Verdict

# Time for the target's photo to reach a slow device.
GRACE = timedelta(seconds=2)
USUAL_QUESTIONS = 20


@dataclass(frozen=True)
class Question:
    feature: str
    label: str
    text: str
    low: str
    high: str
    answered: bool = False
    value: int | None = None
    certain: bool = False


@dataclass(frozen=True)
class Place:
    place: int
    # A handle for this one showing, which says nothing about the person.
    image: UUID
    available: bool
    similar: bool


@dataclass(frozen=True)
class Step:
    """`kind` is a stage, or one of a drill's: "ready", "target" and "wait"."""

    kind: str
    session: UUID
    # What the session is for: "viewing", "description", "lineup" or "drill".
    procedure: str = ""
    language: str = ""
    # No questions are asked.
    by_filters: bool = False
    statements: list[str] = field(default_factory=list)
    instructions: list[str] = field(default_factory=list)
    instructions_version: int | None = None
    questions: list[Question] = field(default_factory=list)
    enough: bool = False
    page: int | None = None
    photos: list[Place] = field(default_factory=list)
    may_revise: bool = False
    # They stopped on a page without answering it, and can still go back to it.
    may_resume: bool = False
    # A guide for a progress bar: about how many questions come before the offer to stop.
    expected_questions: int | None = None
    picked_someone: bool | None = None
    seconds: int | None = None
    # A drill's volunteer is no witness, and learns how they did once it is over.
    drill_result: dict[str, Any] | None = None

    @property
    def question(self) -> Question | None:
        return next((question for question in self.questions if not question.answered), None)

    @property
    def question_number(self) -> int | None:
        return self.questions.index(self.question) + 1 if self.question else None

    @property
    def similar(self) -> list[int]:
        return [photo.place for photo in self.photos if photo.similar]

    @property
    def may_stop(self) -> bool:
        return self.procedure != Kind.LINEUP


def current_step(act: Act) -> Step:
    session = own_session(act)
    if ask_next_question(act, session):
        session = own_session(act)
    return replace(
        _step(act, session),
        procedure=session.kind,
        language=session.language,
        by_filters=session.by_filters,
    )


def _step(act: Act, session: WitnessSession) -> Step:
    match session.stage:
        case Stage.STATEMENT:
            return _before_describing(act, session)
        case Stage.INSTRUCTIONS:
            text = list(instructions.for_session(session))
            return Step(
                "instructions",
                session.id,
                instructions=text,
                instructions_version=instructions.VERSION,
            )
        case Stage.QUESTIONS:
            return _questions(session)
        case Stage.VIEWING:
            return _viewing(act, session)
        case Stage.CONFIDENCE:
            picked = session.pages.filter(verdict=Verdict.PICKED).exists()
            left = page_left_unanswered(session) is not None
            return Step("confidence", session.id, picked_someone=picked, may_resume=left)
    return Step("finished", session.id, drill_result=_drill_result(session))


def all_questions(act: Act) -> list[Question]:
    session = own_session(act)
    return [worded(session, key) for key in session.catalogue.in_use]


def saved_ticks(act: Act) -> list[int]:
    session = own_session(act)
    return _viewing(act, session).similar if session.stage == Stage.VIEWING else []


def image_hash(act: Act, image: UUID) -> str:
    """Of a photo on the open page, or of a drill's target. Empty if it was withdrawn since."""
    session = own_session(act)
    if image == session.id and session.target_photo and _target_on_view(act, session):
        return showable(act.department, [session.target_photo]).get(session.target_photo, "")
    showing = next((each for each in hot_path.on_view(session.id) if each.showing == image), None)
    if showing is None or session.stage != Stage.VIEWING:
        raise NotFound(_("That photo is not on the open page."))
    return showing.sha256 if displayable(act.department, [showing.photo]) else ""


def _target_on_view(act: Act, session: WitnessSession) -> bool:
    shown = session.target_shown_at
    exposed = shown is not None and act.at <= shown + EXPOSURE + GRACE
    return (exposed and session.stage == Stage.STATEMENT) or session.stage == Stage.FINISHED


def _before_describing(act: Act, session: WitnessSession) -> Step:
    if session.is_drill:
        if not (session.target_shown_at and session.describe_from):
            return Step("ready", session.id, seconds=EXPOSURE.seconds)
        for kind, end in (
            ("target", session.target_shown_at + EXPOSURE),
            ("wait", session.describe_from),
        ):
            if act.at < end:
                return Step(kind, session.id, seconds=ceil((end - act.at).total_seconds()))
    return Step("statement", session.id)


def _questions(session: WitnessSession) -> Step:
    asked = session.search.questions
    return Step(
        "questions",
        session.id,
        statements=[statement["text"] for statement in session.statements],
        questions=[
            worded(
                session,
                q["feature"],
                answered=q["answered"],
                value=q["value"],
                certain=q["certain"],
            )
            for q in asked
        ],
        enough=session.by_filters
        or (bool(session.search.answers) and any(q["enough"] for q in asked)),
        expected_questions=min(
            len(session.catalogue.in_use), max(USUAL_QUESTIONS, len(session.selected))
        ),
    )


def worded(session: WitnessSession, key: str, **answer: Any) -> Question:
    return Question(
        key, *question_wording(session.catalogue.entries[key], session.language), **answer
    )


def _viewing(act: Act, session: WitnessSession) -> Step:
    showings = hot_path.on_view(session.id)
    visible = displayable(act.department, [showing.photo for showing in showings])
    return Step(
        "viewing",
        session.id,
        statements=[statement["text"] for statement in session.statements],
        page=showings[0].page,
        photos=[
            Place(each.place, each.showing, each.photo in visible, each.verdict == Verdict.SIMILAR)
            for each in showings
        ],
        may_revise=not (session.is_lineup or session.by_filters) and session.photos_left > 0,
    )


def _drill_result(session: WitnessSession) -> dict[str, Any] | None:
    if not session.is_drill or session.stage != Stage.FINISHED:
        return None
    result = session.searches.get(number=1).result
    assert result
    return {
        "target_rank": result.target_rank,
        "target_absent": session.target_absent,
        "people": result.coverage.remaining,
        "picked_someone": session.picked is not None,
        "hit": session.picked is not None and session.picked == session.target,
    }
