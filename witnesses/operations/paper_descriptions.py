"""A description that an officer took on paper. It is always marked as such."""

from collections.abc import Mapping
from datetime import datetime, time
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Invalid
from mugshots.queries import check_values
from witnesses.events.sessions import (
    AnswersGiven,
    DescriptionCompleted,
    PaperDescriptionRecorded,
    StatementGiven,
)
from witnesses.operations.descriptions import checked_statement
from witnesses.operations.free_text import checked_text
from witnesses.operations.session_checks import paper_description_obstacles
from witnesses.queries.access import staff_session
from witnesses.queries.obstacles import refuse
from witnesses.terms import Kind, Why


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
) -> UUID:
    """In a viewing, the witness goes on from the instructions and can check the answers."""
    row = staff_session(act, session)
    refuse(paper_description_obstacles(row))
    if not datetime.combine(row.incident, time(), act.department.zone) <= taken_at <= act.at:
        raise Invalid("This must be between the incident and now.", field="taken_at")
    check_values(row.catalogue, answers)
    paper = PaperDescriptionRecorded(
        taken_at=taken_at, taken_by=checked_text(taken_by, "taken_by"), after_photos=after_photos
    )
    act.append(session, paper)
    act.append(session, StatementGiven(text=checked_statement(text), addition=False))
    if answers:
        given = AnswersGiven(answers=dict(answers), certain=(), changed=(), unasked=Why.VOLUNTEERED)
        act.append(session, given)
    if row.kind == Kind.DESCRIPTION:
        act.append(session, DescriptionCompleted())
    return session
