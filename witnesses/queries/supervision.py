"""A supervisor's view of the department's casework. It names no suspect, and so unblinds no one."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Count

from accounts.acts import Act
from accounts.models import User
from accounts.roles import Role
from witnesses.models import WitnessSession
from witnesses.queries import session_wording, standing_wording
from witnesses.queries.access import every
from witnesses.queries.desk import Unfinished, find_cases
from witnesses.terms import CLOSED, Kind, Status

COLUMNS = (
    "No description",
    "Open sessions",
    "Draft lineups",
    "To adjudicate",
    "To present or sign",
)


@dataclass
class Backlog:
    # None for the cases that have no officer.
    officer: User | None
    cases: int = 0
    waiting: Counter[str] = field(default_factory=Counter)
    oldest: datetime | None = None

    @property
    def counts(self) -> list[int]:
        return [self.waiting[column] for column in COLUMNS]


def results_of(act: Act, day: date) -> list[tuple[WitnessSession, str, str]]:
    """The viewings and lineups that ended on that day of the department's.

    Each comes with its outcome, and with whether its administrator was blind.
    """
    start, end = (
        datetime.combine(each, time(), act.department.zone) for each in (day, day + timedelta(1))
    )
    ended = every(act, WitnessSession).filter(
        kind__in=(Kind.VIEWING, Kind.LINEUP),
        stage__in=CLOSED,
        closed_at__gte=start,
        closed_at__lt=end,
    )
    found = ended.select_related("case", "witness", "lineup").order_by("closed_at", "position")
    return [(each, session_wording.outcome(each), standing_wording.label(each)) for each in found]


def backlogs(act: Act) -> list[Backlog]:
    """Over the open cases that this user may see, longest first. A shared case counts for each."""
    cases = find_cases(act, status=Status.OPEN).order_by()
    staff = User.objects.filter(department=act.department).order_by("username").in_bulk()
    found: dict[UUID | None, Backlog] = {id: Backlog(user) for id, user in staff.items()}
    found[None] = Backlog(None)
    for officers, count in cases.values_list("officers").annotate(Count("id")):
        for id in officers or [None]:
            found[id].cases += count
    work = Unfinished(cases)
    own = (work.unheard, work.sessions, work.drafts, work.unadjudicated)
    kinds: list[list[Any]] = [
        list(rows.values_list("case__officers", "created_at")) for rows in own
    ]
    # These wait on the officer who is to present them, whose case it seldom is.
    kinds.append([([id], at) for id, at in work.assignments.values_list("officer", "created_at")])
    for column, rows in zip(COLUMNS, kinds, strict=True):
        for officers, since in rows:
            for backlog in (found[id] for id in officers or [None]):
                backlog.waiting[column] += 1
                backlog.oldest = min(since, backlog.oldest or since)
    listed = [
        each for each in found.values() if each.cases or each.waiting or _is_detective(each.officer)
    ]
    return sorted(listed, key=lambda each: (-each.waiting.total(), -each.cases))


def _is_detective(user: User | None) -> bool:
    return bool(user and user.is_active and Role.INVESTIGATOR in user.roles)
