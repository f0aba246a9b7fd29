"""Rule 25: whether a session's administrator was blind, screened or neither, by the log."""

from collections.abc import Collection, Iterator
from datetime import datetime, time
from uuid import UUID

from django.db.models import Min, Q, QuerySet

from accounts.models import Access, User
from ledger.models import Envelope
from ledger.queries import events
from witnesses.events.adjudications import Adjudicated
from witnesses.events.cases import OverrideUsed
from witnesses.events.lineups import PaperResultEntered
from witnesses.events.presenting import (
    EVERYONE,
    Administrator,
    Knowledge,
    LineupAssigned,
    SightingsBegan,
    Standing,
    StandingFound,
)
from witnesses.events.sessions import CodeIssued, SessionStarted
from witnesses.models import Case, Lineup, Showing, Sighting, Suspect, WitnessSession
from witnesses.queries.access import case_streams
from witnesses.queries.identities import identities
from witnesses.terms import Kind

# Notes in the access log. These two entries have the witness session as their subject.
PRINTOUT, REPORT = "a printed lineup", "a session's report"
# More than any position in a ledger.
NOW = 2**62

Entries = dict[UUID, datetime | None]


def found_for(session: WitnessSession) -> StandingFound | None:
    """As recorded, or so far in an open session. None for one that the first release ended."""
    if session.administration:
        return StandingFound(**session.administration)
    return None if session.is_closed or not is_judged(session) else judge(session)


def is_judged(session: WitnessSession) -> bool:
    return session.kind in (Kind.VIEWING, Kind.LINEUP) and session.conditions is not None


def judge(session: WitnessSession, through: int = NOW) -> StandingFound:
    """What an officer declares can lower the standing, and never raise it."""
    assert session.case and session.noted
    lineup = session.lineup if session.is_lineup else None
    officers = _administrators(session, through)
    judged = knowledge(session.case, officers, lineup=lineup, through=through)
    if not judged:
        standing = Standing.NEITHER
    elif not (session.noted.knows_suspect or any(each.knew for each in judged)):
        standing = Standing.BLIND
    elif session.noted.sees_screen or (lineup and lineup.on_paper):
        standing = Standing.NEITHER
    else:
        standing = Standing.SCREENED
    return StandingFound(standing=standing, administrators=tuple(judged), through=through)


def _administrators(session: WitnessSession, through: int) -> list[User]:
    """Everyone who started it, let the witness in or printed it."""
    steps = _log(session.department_id, through).filter(
        stream=session.id, type__in=[SessionStarted.event_type, CodeIssued.event_type]
    )
    printouts = Access.objects.filter(subject=session.id, note=PRINTOUT, position__lte=through)
    ids = [*steps.values_list("actor", flat=True), *printouts.values_list("user", flat=True)]
    return list(User.objects.filter(id__in=ids).order_by("username"))


def knowledge(
    case: Case, officers: Collection[User], *, lineup: Lineup | None, through: int = NOW
) -> list[Administrator]:
    """For each officer, the strongest sign in the log that they may know the suspect."""
    unknown = {officer.id for officer in officers}
    signs: dict[UUID, tuple[Knowledge, datetime | None]] = {}
    for kind, entries in _signs(case, lineup, unknown, through):
        signs |= {user: (kind, at) for user, at in entries.items()}
        unknown.difference_update(entries)
        if not unknown:
            break
    return [
        Administrator(user=officer.id, username=officer.username, knew=knew, since=since)
        for officer in officers
        for knew, since in [signs.get(officer.id, (None, None))]
    ]


def _signs(
    case: Case, lineup: Lineup | None, users: set[UUID], through: int
) -> Iterator[tuple[Knowledge, Entries]]:
    """Strongest first. The caller takes users out of the set as they are found."""
    own = [lineup.session_id] if lineup and lineup.session_id else []
    log = _log(case.department_id, through)
    accesses = Access.objects.filter(department=case.department_id, position__lte=through)

    def first(rows: QuerySet, user: str = "user", at: str = "created_at") -> Entries:
        return dict(rows.filter(**{f"{user}__in": users}).values_list(user).annotate(Min(at)))

    # A blind officer's own steps go in the streams of a lineup's session and its assignment.
    presenting = [
        *case.sessions.filter(kind=Kind.LINEUP).values_list("id", flat=True),
        *case.assignments.values_list("id", flat=True),
    ]
    in_case = log.filter(stream__in=case_streams(case)).exclude(type=OverrideUsed.event_type)
    decided = Q(type__in=[LineupAssigned.event_type, Adjudicated.event_type])
    worked = in_case.filter(~Q(stream__in=presenting) | decided)
    yield Knowledge.WORKED, first(worked, "actor", "occurred_at")

    for_case, paperwork = accesses.filter(case=case.id), Q(note__in=[PRINTOUT, REPORT])
    yield Knowledge.OPENED, first(for_case.exclude(paperwork))
    yield Knowledge.PRESENTED, first(for_case.filter(paperwork).exclude(subject__in=own))
    copied = in_case.filter(type=PaperResultEntered.event_type).exclude(stream__in=own)
    yield Knowledge.PRESENTED, first(copied, "actor", "occurred_at")
    if lineup is None:
        return

    people = identities(lineup.suspect) | {lineup.members[0].offender}
    elsewhere = _cases_showing(people) - {case.id}
    yield Knowledge.READ, first(accesses.filter(Q(subject__in=people) | Q(case__in=elsewhere)))

    # Before the incident, a face among others in a list can have said nothing about it.
    incident = datetime.combine(case.occurred_on, time(), case.department.zone)
    listed = Sighting.objects.filter(
        people__overlap=[*people, EVERYONE],
        created_at__gte=min(incident, case.created_at),
        position__lte=through,
    )
    yield Knowledge.LISTED, first(listed)

    began = sightings_began(case.department_id)
    if lineup.suspect.position < began:
        earlier = User.objects.filter(id__in=users, position__lt=began)
        yield Knowledge.UNLOGGED, dict.fromkeys(earlier.values_list("id", flat=True))


def _cases_showing(people: Collection[UUID]) -> set[UUID]:
    """As a suspect or a lead, which is when a case's pages and its pack name someone."""
    suspected = Suspect.objects.filter(offender__in=people).values_list("case")
    marked = Showing.objects.filter(offender__in=people, session__kind=Kind.VIEWING)
    return {
        id for (id,) in suspected.union(marked.exclude(verdict="").values_list("session__case"))
    }


def sightings_began(department: UUID) -> int:
    """The position from which the log can show that someone did not open a case."""
    marker = events(department).filter(type=SightingsBegan.event_type).first()
    event = record.event if marker and (record := marker.record()) else None
    return event.since if isinstance(event, SightingsBegan) else NOW


def _log(department: UUID, through: int) -> QuerySet[Envelope]:
    return Envelope.objects.filter(chain=department, position__lte=through)
