"""Putting the administrator's standing on record when a session ends."""

from collections.abc import Sequence

from django.db.models import Q

from accounts.acts import Act
from accounts.events import Accessed, UserAdded
from ledger.registry import Event, Record
from mugshots.events.records import MergeUndone, OffenderMerged
from mugshots.queries import same_people
from witnesses.events.cases import CaseLogged
from witnesses.events.lineups import LineupVoided, PaperResultEntered
from witnesses.events.presenting import (
    AssignmentTakenBack,
    Knowledge,
    SightingsBegan,
    StandingFound,
)
from witnesses.events.sessions import SessionStarted
from witnesses.events.suspects import SuspectNamed
from witnesses.events.viewings import ConfidenceStated, SessionAbandoned
from witnesses.models import Assignment, Case, WitnessSession
from witnesses.queries import standing
from witnesses.terms import CLOSED

_ENDINGS = (ConfidenceStated, PaperResultEntered, SessionAbandoned, LineupVoided)
_FIRST_SIGNS = (CaseLogged, SuspectNamed, SessionStarted, UserAdded, Accessed)


def review_standings(act: Act, records: Sequence[Record[Event]]) -> None:
    """Runs after every append."""
    for record in records:
        if isinstance(record.event, _ENDINGS):
            _session_ended(_as_mugbook(act), record)
        elif isinstance(record.event, OffenderMerged | MergeUndone):
            _people_refiled(_as_mugbook(act), record)
    if isinstance(records[0].event, _FIRST_SIGNS):
        _mark_the_beginning(_as_mugbook(act), records[0].position)


def _session_ended(act: Act, record: Record[Event]) -> None:
    """The log counts until then, since an officer can sway the confidence as well as the pick."""
    ended = WitnessSession.objects.filter(
        id=record.stream, stage__in=CLOSED, administration__isnull=True
    )
    if isinstance(record.event, ConfidenceStated):
        # Its time is the form's. The entry of the result follows.
        ended = ended.exclude(lineup__on_paper=True)
    elif isinstance(record.event, LineupVoided) and record.event.afterwards:
        return
    for session in filter(standing.is_judged, ended):
        found = standing.judge(session, record.position)
        act.append(session.id, found)
        # An officer who took no part has nothing to sign.
        took_part = [each.user for each in found.administrators]
        live = Assignment.objects.filter(lineup__session=session, taken_back=False)
        for idle in live.exclude(officer__in=took_part):
            act.append(idle.id, AssignmentTakenBack(username=idle.officer.username))


def _people_refiled(act: Act, record: Record[Event]) -> None:
    """A record that an officer had opened may prove to be the suspect's, or not to be."""
    if isinstance(record.event, OffenderMerged):
        concerned = Q(lineup__suspect__offender__in=same_people(act.department.id, [record.stream]))
    else:
        # The undone merge no longer says whom it joined.
        signs = (Knowledge.READ, Knowledge.LISTED)
        concerned = Q(
            *(Q(administration__administrators__contains=[{"knew": each}]) for each in signs),
            _connector=Q.OR,
        )
    judged = WitnessSession.objects.filter(department=act.department, administration__isnull=False)
    for session in judged.filter(concerned).order_by("position"):
        earlier = StandingFound(**session.administration)
        found = standing.judge(session, earlier.through)
        # An expunged suspect's merges are forgotten, which must make no one blind.
        if found.standing != earlier.standing and session.lineup.members[0].sha256:
            act.append(session.id, found)


def _mark_the_beginning(act: Act, position: int) -> None:
    unmarked = standing.sightings_began(act.department.id) == standing.NOW
    if unmarked and Case.objects.filter(department=act.department).exists():
        act.create(SightingsBegan(since=position))


def _as_mugbook(act: Act) -> Act:
    return Act(act.department, None, act.at, request_id=act.request_id)
