"""Finding cases, and what waits on an officer."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from django.db.models import Q, QuerySet
from django.urls import reverse

from accounts.acts import Act
from accounts.models import User
from accounts.roles import Right
from witnesses.models import Assignment, Case, Lineup, Override, Witness, WitnessSession
from witnesses.queries.access import every
from witnesses.queries.redactions import flags_due
from witnesses.terms import CLOSED, Choice, Decision, Status

# Of each kind of task, the oldest.
MOST = 10


@dataclass(frozen=True)
class Task:
    # A drill stands in for the case that it lacks.
    case: Case | WitnessSession
    what: str
    action: str
    address: str


@dataclass(frozen=True)
class Unfinished:
    """The work that some cases still need."""

    cases: QuerySet[Case]

    @property
    def unheard(self) -> QuerySet[Witness]:
        return Witness.objects.filter(case__in=self.cases, sessions=None)

    @property
    def sessions(self) -> QuerySet[WitnessSession]:
        return WitnessSession.objects.filter(case__in=self.cases).exclude(stage__in=CLOSED)

    @property
    def drafts(self) -> QuerySet[Lineup]:
        return Lineup.objects.filter(case__in=self.cases, session=None, discarded=False)

    @property
    def assignments(self) -> QuerySet[Assignment]:
        return Assignment.objects.unfinished().filter(case__in=self.cases)

    @property
    def unadjudicated(self) -> QuerySet[WitnessSession]:
        ended = WitnessSession.objects.filter(case__in=self.cases, stage__in=CLOSED, finding="")
        decided = ended.filter(Q(picked__isnull=False) | Q(lineup__outcome__gt=""))
        return decided.exclude(lineup__outcome=Choice.VOID)


def find_cases(
    act: Act, *, text: str = "", status: str = "", officer: User | None = None
) -> QuerySet[Case]:
    found = every(act, Case).order_by("-position")
    for word in text.replace("\0", "").split()[:10]:
        named = Witness.objects.filter(department=act.department, name__icontains=word)
        columns = (
            Q(**{f"{c}__icontains": word}) for c in ("number", "offence", "place", "summary")
        )
        found = found.filter(Q(*columns, Q(id__in=named.values("case")), _connector=Q.OR))
    if status in Status.values:
        found = found.filter(status=status)
    return found.filter(officers__contains=[officer.id]) if officer else found


def pending_overrides(act: Act) -> QuerySet[Override]:
    pending = every(act, Override).filter(decision=Decision.PENDING, case__status=Status.OPEN)
    return pending.select_related("case", "witness", "requested_by").order_by("position")


def waiting_on(act: Act) -> Iterator[Task]:
    if act.can(Right.OVERRIDE):
        for asked in pending_overrides(act).exclude(requested_by=act.user)[:MOST]:
            what = f"{asked.requested_by} has asked for an override."
            yield Task(asked.case, what, "Decide", reverse("decide-override", args=[asked.id]))
    if act.can(Right.SEAL):
        yield from islice(_redactions_due(act), MOST)
    mine = find_cases(act, status=Status.OPEN, officer=act.user)
    work = Unfinished(mine)
    for session in work.sessions.select_related("witness__case").order_by("position")[:MOST]:
        assert session.witness
        what = f"{session.witness.name} has an open session: {session.get_stage_display().lower()}."
        yield Task(session.witness.case, what, "Resume", session.get_absolute_url())
    granted = Override.objects.filter(case__in=mine, decision=Decision.GRANTED, session=None)
    for each in granted.select_related("case", "witness").order_by("position")[:MOST]:
        what = f"The override for {each.witness.name} was granted, and is unused."
        yield Task(each.case, what, "Open the case", each.case.get_absolute_url())
    presenters = {
        each.lineup_id: each.officer for each in work.assignments.select_related("officer")
    }
    for lineup in work.drafts.select_related("case", "witness").order_by("position")[:MOST]:
        officer = presenters.get(lineup.id)
        state = f"is assigned to {officer}" if officer else "has not been presented"
        what = f"A lineup for {lineup.witness.name} {state}."
        yield Task(lineup.case, what, "Review it", lineup.get_absolute_url())
    for witness in work.unheard.select_related("case").order_by("position")[:MOST]:
        what = f"{witness.name} has not given a description."
        yield Task(witness.case, what, "Open the case", witness.case.get_absolute_url())
    for session in work.unadjudicated.select_related("witness__case").order_by("position")[:MOST]:
        assert session.witness
        what = f"{session.witness.name}’s {session.kind} has not been adjudicated."
        yield Task(
            session.witness.case, what, "Adjudicate", reverse("adjudicate", args=[session.id])
        )


def _redactions_due(act: Act) -> Iterator[Task]:
    for flag in flags_due(act.department.id):
        what = f"Text may name a person who was expunged under order {flag.reference}."
        for case in every(act, Case).filter(id=flag.subject):
            yield Task(case, what, "Redact", reverse("redact-case", args=[case.id]))
        for drill in every(act, WitnessSession).filter(id=flag.subject):
            yield Task(drill, what, "Redact", reverse("redact-drill", args=[drill.id]))
