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
from mugshots import images, storage
from retrieval.particulars import Particulars
from retrieval.queries import showable
from witnesses import instructions
from witnesses.instructions import Question, part_wording, worded
from witnesses.models import EXPOSURE, WitnessSession, hot_path
from witnesses.operations.damaged_photos import record_placeholder
from witnesses.operations.descriptions import ask_next_question
from witnesses.operations.session_guards import own_session
from witnesses.queries.open_page import available_places
from witnesses.queries.opening import Quoted, features_shown, parts_offered, proposals_of, step_due
from witnesses.queries.sessions import page_left_unanswered
from witnesses.terms import IN_OPENING, Kind, Opening, Stage, Verdict, Why

# Time for the target's photo to reach a slow device.
GRACE = timedelta(seconds=2)


@dataclass(frozen=True)
class Part:
    key: str
    label: str
    chosen: bool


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
    # The step that is due before the questions, if one is.
    opening: Opening | None = None
    proposals: list[Quoted] = field(default_factory=list)
    particulars: Particulars = field(default_factory=Particulars)
    # The scales that are shown with the proposals.
    opening_questions: list[Question] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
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
    def confirmed(self) -> list[Question]:
        asked = {question.feature for question in self.questions}
        return [q for q in self.opening_questions if q.value and q.feature not in asked]

    @property
    def has_new_proposals(self) -> bool:
        return any(each.decision is None for each in self.proposals)

    @property
    def similar(self) -> list[int]:
        return [photo.place for photo in self.photos if photo.similar]

    @property
    def may_stop(self) -> bool:
        return self.procedure != Kind.LINEUP


def page_step(act: Act) -> Step:
    """The pages always go through the opening, so no question is chosen before its end."""
    return current_step(act, opening_first=True)


def current_step(act: Act, *, opening_first: bool = False) -> Step:
    """A question stands ready during the opening too, for a program that passes over that."""
    session = own_session(act)
    waits = opening_first and session.stage == Stage.QUESTIONS and step_due(session)
    if not waits and ask_next_question(act, session):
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
            version = instructions.current_version(session.department_id)
            return Step(
                "instructions",
                session.id,
                instructions=list(instructions.for_session(session, version)),
                instructions_version=version,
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
    return [_worded(session, key) for key in session.catalogue.in_use]


def saved_ticks(act: Act) -> list[int]:
    session = own_session(act)
    return _viewing(act, session).similar if session.stage == Stage.VIEWING else []


def image(act: Act, id: UUID) -> bytes:
    """The very JPEG that the record names, or else the placeholder."""
    if sha256 := image_hash(act, id):
        try:
            return storage.read(act.department.id, sha256)
        except storage.DamagedPhoto:
            record_placeholder(act, image=id)
    return images.placeholder()


def image_hash(act: Act, image: UUID) -> str:
    """Of a photo on the open page, or of a drill's target. Empty if it was withdrawn since."""
    session = own_session(act)
    if image == session.id and session.target_photo and _target_on_view(act, session):
        return showable(act.department, [session.target_photo]).get(session.target_photo, "")
    showing = next((each for each in hot_path.on_view(session.id) if each.showing == image), None)
    if showing is None or session.stage != Stage.VIEWING:
        raise NotFound(_("That photo is not on the open page."))
    return showing.sha256 if available_places(act.department, session.id, [showing]) else ""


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
    search = session.search
    step = Step("questions", session.id, statements=[each["text"] for each in session.statements])
    if session.by_filters:
        return replace(step, enough=True)
    given = {q["feature"]: q for q in search.questions if q["why"] != Why.DERIVED}
    asked = [q for q in search.questions if q["why"] not in IN_OPENING]
    waiting = next((q for q in asked if not q["answered"]), None)
    due, proposals = step_due(session), proposals_of(session, search)
    offered = any(q["enough"] for q in asked) or not (waiting or due)
    left = waiting.get("left", 1) if waiting else 0
    return replace(
        step,
        opening=due,
        proposals=proposals,
        particulars=search.said,
        opening_questions=[
            _worded(session, key, given.get(key))
            for key in features_shown(session.catalogue, proposals, search)
        ],
        parts=[
            Part(part, part_wording(part, session.language), part in (search.stood_out or ()))
            for part in parts_offered(session)
        ],
        questions=[_worded(session, q["feature"], q) for q in asked],
        enough=offered and bool(search.answers or search.said),
        expected_questions=max(1, sum(q["answered"] for q in asked) + left),
    )


def _worded(session: WitnessSession, key: str, turn: dict[str, Any] | None = None) -> Question:
    answer = {name: turn[name] for name in ("answered", "value", "certain")} if turn else {}
    return worded(session.catalogue.entries[key], session.language, **answer)


def _viewing(act: Act, session: WitnessSession) -> Step:
    showings = hot_path.on_view(session.id)
    visible = available_places(act.department, session.id, showings)
    return Step(
        "viewing",
        session.id,
        statements=[statement["text"] for statement in session.statements],
        page=showings[0].page,
        photos=[
            Place(each.place, each.showing, each.place in visible, each.verdict == Verdict.SIMILAR)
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
