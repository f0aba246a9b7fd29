"""What an officer copies from paper: a description, or a printed lineup's signed result."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any
from uuid import UUID

from accounts import customs
from accounts.acts import Act, operation
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.validation import check_fields
from mugshots.queries import check_values
from witnesses import instructions
from witnesses.events.lineups import LineupDecided, PaperResultEntered
from witnesses.events.sessions import (
    AnswersGiven,
    DescriptionCompleted,
    InstructionsAcknowledged,
    PaperDescriptionRecorded,
    StatementGiven,
)
from witnesses.events.viewings import ConfidenceStated, PageAnswered
from witnesses.limits import checked_text
from witnesses.models import Lineup, Showing, WitnessSession
from witnesses.operations.descriptions import checked_statement
from witnesses.operations.opening import confirmation, propose_from
from witnesses.operations.picks import check_answer
from witnesses.operations.voiding import void_if_broken
from witnesses.queries.access import find, staff_session
from witnesses.queries.assignments import home_of, void_notice
from witnesses.queries.damaged_photos import damaged_places
from witnesses.queries.obstacles import Obstacle, about_session, refuse
from witnesses.queries.opening import read_unsaved
from witnesses.queries.standing import PRINTOUT
from witnesses.terms import Choice, Kind, Stage, Then, Verdict, Why

# A form is timed to the minute, by a clock that may be a little behind the server's.
SLOW_CLOCK = timedelta(minutes=5)


@operation(Right.WORK_CASES)
def record_paper_result(
    act: Act,
    *,
    lineup: UUID,
    verdict: Verdict,
    percent: int,
    words: str,
    instructed: bool,
    picked: int | None = None,
    seconds: int | None = None,
    instructed_at: datetime | None = None,
    answered_at: datetime | None = None,
) -> UUID:
    """A void lineup takes its form too, since what the witness wrote must be disclosed.

    Returns the witness session.
    """
    row = find(act, Lineup, lineup)
    refuse(paper_result_obstacles(act, row))
    session = row.session
    assert session
    if not instructed:
        raise Invalid(
            "The witness must sign the instructions first. If they did not, abandon the session.",
            field="instructed",
        )
    _check_times(act, session, instructed_at, answered_at)
    check_fields(WitnessSession, {"confidence": percent, "confidence_words": words})
    check_answer(range(1, len(row.order) + 1), verdict, picked, (), Then.CONTINUE)
    void = void_if_broken(act, row)
    acknowledged = InstructionsAcknowledged(
        version=row.printed_version,
        language=session.language,
        text=instructions.for_session(session, row.printed_version),
    )
    replace(act, at=instructed_at or act.at).append(session.id, acknowledged)
    # The request's key went on that first event.
    act.idempotency = None
    then = replace(act, at=answered_at or act.at)
    then.append(session.id, PageAnswered(number=1, verdict=verdict, picked=picked, similar=()))
    choice = Choice.VOID if void else row.choice_made()
    then.append(session.id, LineupDecided(choice=choice, seconds=seconds))
    then.append(session.id, ConfidenceStated(percent=percent, words=words.strip()))
    entered = PaperResultEntered(
        instructed_at=instructed_at, answered_at=answered_at, photos_seen=session.showings.count()
    )
    return act.append(session.id, entered)


def _check_times(
    act: Act, session: WitnessSession, instructed_at: datetime | None, answered_at: datetime | None
) -> None:
    for field, moment in (("instructed_at", instructed_at), ("answered_at", answered_at)):
        if moment and not session.created_at - SLOW_CLOCK <= moment <= act.at:
            printed = session.created_at.astimezone(act.department.zone)
            raise Invalid(
                f"This must be between printing ({customs.current().moment(printed)}) and now.",
                field=field,
            )
    if instructed_at and answered_at and answered_at < instructed_at:
        raise Invalid(
            "The answer cannot come before the instructions. If it did, abandon the session.",
            field="answered_at",
        )


@operation(Right.WORK_CASES)
def record_paper_description(
    act: Act,
    *,
    session: UUID,
    text: str,
    answers: Mapping[str, int | None],
    taken_at: datetime,
    taken_by: str,
    after_photos: bool,
    confirmed: Mapping[str, Any] | None = None,
) -> UUID:
    """In a viewing, the witness goes on from the instructions and can check the answers.

    `confirmed` is what the officer made of the proposals: their `answers` and `particulars`.
    """
    row = staff_session(act, session)
    refuse(paper_description_obstacles(row))
    if not datetime.combine(row.incident, time(), act.department.zone) <= taken_at <= act.at:
        raise Invalid("This must be between the incident and now.", field="taken_at")
    check_values(row.catalogue, answers)
    paper = PaperDescriptionRecorded(
        taken_at=taken_at, taken_by=checked_text(taken_by, "taken_by"), after_photos=after_photos
    )
    act.append(session, paper)
    text = checked_statement(text)
    act.append(session, StatementGiven(text=text, addition=False))
    if confirmed or (row.kind == Kind.VIEWING and not answers):
        propose_from(act, row, text)
    if confirmed:
        proposals = [] if row.by_filters else read_unsaved(row.catalogue, text)
        # All in one event, so that the witness is shown them all on one screen.
        levels = {key: value for key, value in answers.items() if value} | confirmed["answers"]
        said = confirmed["particulars"]
        act.append(session, confirmation(row, proposals, levels, said, on_paper=True))
        answers = {key: None for key in answers if key not in levels}
    if answers:
        given = AnswersGiven(answers=dict(answers), certain=(), changed=(), unasked=Why.VOLUNTEERED)
        act.append(session, given)
    if row.kind == Kind.DESCRIPTION:
        act.append(session, DescriptionCompleted())
    return session


def paper_description_obstacles(session: WitnessSession) -> Iterator[Obstacle]:
    if session.is_drill or session.stage != Stage.STATEMENT:
        problem = "A paper description can only be the first thing in a witness session."
        yield about_session(problem, session)


def printout(act: Act, *, lineup: UUID) -> list[Showing]:
    """Whoever prints a lineup becomes one of its administrators."""
    row = find(act, Lineup, lineup)
    session = row.session
    if session is None or session.is_closed or not row.on_paper:
        raise Conflict(
            "Only a lineup that was started on paper, and is still open, can be printed."
        )
    if row.is_void:
        raise Conflict(f"{void_notice(act, row)} Do not show it.")
    if damaged_places(act.department.id, row.drawn):
        raise Conflict(
            "This lineup cannot be printed, because the file of one of its photos is damaged. "
            "Tell an administrator."
        )
    log_access(act, what=Access.What.EXPORTED, subject=session.id, case=row.case_id, note=PRINTOUT)
    return list(session.showings.order_by("place"))


def paper_result_obstacles(act: Act, lineup: Lineup) -> Iterator[Obstacle]:
    if lineup.session is None or lineup.session.is_closed or not lineup.on_paper:
        yield Obstacle(
            "This is not a printed lineup that is waiting for its result.",
            {"Open the lineup": home_of(act, lineup).get_absolute_url()},
        )
    elif lineup.is_void:
        yield Obstacle(
            f"{void_notice(act, lineup)} If the witness was shown it, "
            "still copy their form: it will be disclosed, but counts as no result.",
            stops=False,
        )
