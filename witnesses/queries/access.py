"""Which casework a user may see. A restricted case does not exist for anyone but its officers."""

from dataclasses import dataclass, fields
from typing import TypeVar
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.acts import Act
from accounts.models import DepartmentRecord
from accounts.roles import Right
from ledger.models import Envelope
from ledger.refusals import NotFound
from witnesses.models import (
    Assignment,
    Case,
    CaseLink,
    Lineup,
    Override,
    Showing,
    Suspect,
    Witness,
    WitnessSession,
)
from witnesses.terms import CLOSED, Kind

R = TypeVar("R", bound=DepartmentRecord)

# Besides the case itself, the records that have a stream.
STREAMED = (Witness, WitnessSession, Suspect, Lineup, Override, Assignment)
_CASE_OF: dict[type, str] = {Case: "id", Showing: "session__case"}


@dataclass(kw_only=True)
class PresenterAct(Act):
    """For the steps of presenting an assigned lineup. They reach its case even if it is hidden."""

    assignment: Assignment

    @classmethod
    def of(cls, act: Act, assignment: Assignment) -> "PresenterAct":
        given = {each.name: getattr(act, each.name) for each in fields(Act) if each.init}
        return cls(**given, assignment=assignment)


def hidden_cases(act: Act) -> QuerySet[Case]:
    """Restricted to other officers, or with a lineup that this one is to present blind."""
    cases = Case.objects.filter(department=act.department)
    if act.user is None:
        return cases.none()
    blind = Assignment.objects.unfinished().filter(officer=act.user, hides_case=True)
    restricted = Q(restricted=True) & ~Q(officers__contains=[act.user.id])
    hidden = cases.filter(restricted | Q(id__in=blind.values("case")))
    return hidden.exclude(id=act.assignment.case_id) if isinstance(act, PresenterAct) else hidden


def open_to(act: Act, records: QuerySet[R]) -> QuerySet[R]:
    case = _CASE_OF.get(records.model, "case")
    return records.filter(department=act.department).exclude(**{f"{case}__in": hidden_cases(act)})


def every(act: Act, model: type[R]) -> QuerySet[R]:
    return open_to(act, model._default_manager.all())


def find(act: Act, model: type[R], id: UUID) -> R:
    found = every(act, model).filter(id=id).first()
    if found is None:
        raise NotFound(f"There is no such {model._meta.verbose_name}.")
    return found


def staff_session(act: Act, id: UUID) -> WitnessSession:
    session = find(act, WitnessSession, id)
    act.require(Right.RUN_DRILLS if session.is_drill else Right.WORK_CASES)
    return session


def case_streams(case: Case) -> list[UUID]:
    below = (model.objects.filter(case=case).values_list("id", flat=True) for model in STREAMED)
    return [case.id, *(id for some in below for id in some)]


def sessions_under_way(act: Act) -> QuerySet[WitnessSession]:
    """The one rule on what staff may not see yet, for the desk, the admin, the API and the pack.

    From the first photo, or a lineup's draw, a session's events, choices and marks stay hidden
    until it has ended: with the witness's confidence, or for good without it.
    """
    begun = Q(photos_seen__gt=0) | Q(kind=Kind.LINEUP)
    return WitnessSession.objects.filter(begun, department=act.department).exclude(stage__in=CLOSED)


def without_hidden(act: Act, events: QuerySet[Envelope]) -> QuerySet[Envelope]:
    """Without those of a restricted case, or of a session that is under way."""
    hidden = hidden_cases(act).values("id")
    below = (model.objects.filter(case__in=hidden).values("id") for model in STREAMED)
    links = CaseLink.objects.filter(Q(first__in=hidden) | Q(second__in=hidden)).values("id")
    streams = sessions_under_way(act).values("id").union(hidden, links, *below, all=True)
    return events.exclude(stream__in=[row["id"] for row in streams])
