"""The lineups that an officer is to present. Nothing here may name or place a suspect."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.db.models import Q

from accounts.acts import Act
from accounts.models import Access, User
from accounts.roles import Right
from ledger.refusals import Conflict, NotFound
from mugshots.core.names import NameMatcher
from witnesses.events.presenting import Administrator
from witnesses.models import Assignment, Lineup, Showing, WitnessSession
from witnesses.models.presenting import AssignmentQuerySet
from witnesses.queries.access import PresenterAct, hidden_cases
from witnesses.queries.faces import suspect_person
from witnesses.queries.obstacles import Obstacle
from witnesses.queries.sessions import noted_by_others
from witnesses.queries.standing import knowledge

TAKEN_BACK = "This lineup is no longer assigned to you."


def visible(act: Act) -> AssignmentQuerySet:
    """An officer's own, whatever their case, and all those of the cases that they may open."""
    found = Assignment.objects.filter(department=act.department)
    related = ("case", "officer", "assigned_by", "lineup__witness", "lineup__session")
    return found.filter(Q(officer=act.user) | ~Q(case__in=hidden_cases(act))).select_related(
        *related
    )


def find_assignment(act: Act, id: UUID) -> Assignment:
    if found := visible(act).filter(id=id).first():
        return found
    raise NotFound("There is no such assignment.")


def on_desk(act: Act) -> AssignmentQuerySet:
    return visible(act).filter(officer=act.user).unfinished().order_by("position")


def current(lineup: Lineup) -> Assignment | None:
    return lineup.assignments.filter(taken_back=False).select_related("officer").first()


def as_presenter(act: Act, id: UUID) -> Act:
    """For a step of presenting. `id` is of a lineup, its session or one of its showings.

    The act is unchanged unless that lineup is assigned to the user.
    """
    sessions = Showing.objects.filter(id=id).values("session")
    lineup = Q(lineup=id) | Q(lineup__session=id) | Q(lineup__session__in=sessions)
    own = Assignment.objects.filter(lineup, officer=act.user).order_by("position").last()
    if own is None:
        return act
    if not own.taken_back:
        return PresenterAct.of(act, own)
    # A page left open must not lead them on into the case.
    opened = Access.objects.filter(case=own.case_id, user=act.user, what=Access.What.OPENED)
    if own.hides_case and not opened.exists():
        raise Conflict(TAKEN_BACK)
    return act


def officers_for(lineup: Lineup) -> list[Administrator]:
    """Everyone who could present it, with what the log shows of them. The blind come first."""
    staff = User.objects.filter(department=lineup.department_id, is_active=True)
    able = [user for user in staff.order_by("username") if user.can(Right.WORK_CASES)]
    return sorted(knowledge(lineup.case, able, lineup=lineup), key=lambda each: bool(each.knew))


def whom_it_is_about(record: Lineup | WitnessSession) -> str:
    """Which perpetrator, if that needs saying. A label that names the suspect is left out."""
    lineup = record if isinstance(record, Lineup) else getattr(record, "lineup", None)
    role = record.suspect.perpetrator if isinstance(record, Lineup) else record.perpetrator
    if role is None or role.case.perpetrators.count() == 1:
        return ""
    names = NameMatcher(names=[suspect_person(lineup.suspect).name] if lineup else [])
    return str(role) if names.find(role.label) else role.title


def assigning_obstacles(lineup: Lineup) -> Iterator[Obstacle]:
    if lineup.discarded or (lineup.session and lineup.session.is_closed):
        yield Obstacle("This lineup has ended or was discarded, so there is nothing to present.")


def home_of(act: Act, record: Lineup | WitnessSession) -> Assignment | Lineup | WitnessSession:
    """Where a step of presenting leads back to. The record's own page would show the suspect."""
    return act.assignment if isinstance(act, PresenterAct) else record


def void_notice(act: Act, lineup: Lineup) -> str:
    """The reason says which photo is the suspect's."""
    why = "" if isinstance(act, PresenterAct) else f", because {lineup.void_reason}"
    return f"This lineup is void{why}."


def leading_home(act: Act, obstacles: Iterable[Obstacle]) -> Iterator[Obstacle]:
    """For a presenter, with their own page as the only remedy."""
    for each in obstacles:
        if isinstance(act, PresenterAct):
            yield replace(each, remedies={"Go to the lineup": act.assignment.get_absolute_url()})
        else:
            yield each


def own_conditions(act: Act, session: WitnessSession) -> dict[str, Any]:
    """To be corrected. A presenter is not shown those that another officer typed."""
    if isinstance(act, PresenterAct) and noted_by_others(act, session):
        return {}
    return dict(session.noted or {})
