"""Giving a lineup to another officer to present, and what that officer does with it."""

from collections.abc import Iterator
from uuid import UUID

from accounts.acts import Act, operation
from accounts.models import User
from accounts.roles import Right
from ledger.refusals import Conflict, Forbidden, Invalid
from witnesses.events.presenting import AssignmentTakenBack, LineupAssigned, WarningAccepted
from witnesses.events.sessions import Conditions
from witnesses.models import Assignment, Lineup
from witnesses.operations import lineups
from witnesses.operations.lineup_obstacles import presenting_obstacles
from witnesses.queries import assignments
from witnesses.queries.access import PresenterAct, find
from witnesses.queries.obstacles import Obstacle, refuse
from witnesses.queries.standing import knowledge


@operation(Right.WORK_CASES)
def assign_lineup(act: Act, *, lineup: UUID, officer: UUID) -> UUID:
    """It is taken back from whoever had it. Returns the assignment."""
    row = find(act, Lineup, lineup)
    refuse(assignments.assigning_obstacles(row))
    if row.is_draft:
        refuse(presenting_obstacles(row))
    user = User.objects.filter(department=act.department, id=officer).first()
    if user is None or not user.can(Right.WORK_CASES):
        raise Invalid("Choose an active member of staff who can work on cases.", field="officer")
    if user == act.user:
        raise Invalid("You need no assignment to present it yourself.", field="officer")
    if earlier := assignments.current(row):
        if earlier.officer == user:
            return earlier.id
        _take_back(act, earlier)
    (judged,) = knowledge(row.case, [user], lineup=row)
    blind = judged.knew is None
    return act.create(
        LineupAssigned(lineup=lineup, officer=officer, username=user.username, blind=blind)
    )


@operation(Right.WORK_CASES)
def take_back(act: Act, *, assignment: UUID) -> UUID:
    """By anyone who can open the case, or by the officer, who hands it back."""
    row = assignments.find_assignment(act, assignment)
    if row.taken_back:
        raise Conflict("This assignment has already been taken back.")
    refuse(assignments.assigning_obstacles(row.lineup))
    return _take_back(act, row)


def _take_back(act: Act, assignment: Assignment) -> UUID:
    return act.append(assignment.id, AssignmentTakenBack(username=assignment.officer.username))


@operation(Right.WORK_CASES)
def accept_warning(act: Act, *, assignment: UUID, open_case: bool) -> UUID:
    """With `open_case`, for all the officer's lineups in that case. Otherwise for all they have."""
    row = own_assignment(act, assignment).assignment
    own = assignments.on_desk(act)
    for each in own.filter(case=row.case, hides_case=True) if open_case else own.filter(warns=True):
        act.append(each.id, WarningAccepted(open_case=open_case))
    return assignment


def own_assignment(act: Act, assignment: UUID) -> PresenterAct:
    row = assignments.find_assignment(act, assignment)
    if row.officer != act.user:
        raise Forbidden(f"This lineup was assigned to {row.officer}.")
    if row.taken_back:
        raise Conflict(assignments.TAKEN_BACK)
    return PresenterAct.of(act, row)


def start_lineup(act: Act, *, lineup: UUID, conditions: Conditions, on_paper: bool = False) -> UUID:
    """As `lineups.start_lineup`, but a presenter is never told what is wrong with the photos."""
    try:
        return lineups.start_lineup(act, lineup=lineup, conditions=conditions, on_paper=on_paper)
    except Conflict:
        if isinstance(act, PresenterAct):
            raise Conflict(_cannot_start(act.assignment)) from None
        raise


def start_obstacles(act: Act, lineup: Lineup) -> Iterator[Obstacle]:
    if not isinstance(act, PresenterAct):
        yield from presenting_obstacles(lineup)
    elif any(each.stops for each in presenting_obstacles(lineup)):
        yield Obstacle(_cannot_start(act.assignment))


def _cannot_start(assignment: Assignment) -> str:
    if Lineup.objects.filter(id=assignment.lineup_id, session__isnull=False).exists():
        return "This lineup has already been started."
    who = assignment.assigned_by or "the case's officer"
    return f"This lineup cannot be started now. Tell {who}, who can see why."
