"""A lineup that loses a member while open, or whose members prove to be one person, is void."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q

from accounts.acts import Act
from accounts.events import PolicyChanged
from ledger.registry import Event, Record
from mugshots.events.codings import CodingRecorded
from mugshots.events.photos import PhotoAdded, PhotoMoved
from mugshots.events.records import MergeUndone, OffenderMerged, OffenderRegistered
from mugshots.models import Booking
from mugshots.predictions.events import PhotoPredicted
from mugshots.queries import same_people
from witnesses.events.lineups import LineupReinstated, LineupVoided, Loss
from witnesses.models import Lineup, Showing
from witnesses.queries import lineup_members
from witnesses.terms import Kind

_REFILINGS = (OffenderMerged, MergeUndone, PhotoMoved)
# These only add to the gallery, and come in their thousands.
_ADDITIONS = (CodingRecorded, PhotoPredicted, PhotoAdded, OffenderRegistered)


def review_lineups(act: Act, records: Sequence[Record[Event]]) -> None:
    """Runs after every append, so that a loss is on record even if it is undone a moment later."""
    if not any(_may_cost_a_member(record.event) for record in records):
        return
    lineups = Lineup.objects.filter(department=act.department).order_by("position")
    for lineup in lineups.filter(session__isnull=False, session__closed_at=None, voided_at=None):
        void_if_broken(act, lineup)
    if refiled := [record for record in records if isinstance(record.event, _REFILINGS)]:
        ended = lineups.filter(session__closed_at__isnull=False)
        for lineup in ended.filter(session__in=_sessions_with(act, refiled)):
            _review_ended(act, lineup)


def void_if_broken(act: Act, lineup: Lineup) -> bool:
    """For an open lineup. True if it is void, whether just now or from before."""
    if lineup.is_void:
        return True
    if lost := lineup_members.losses(lineup, lineup.drawn):
        void(act, lineup, lost)
    return bool(lost)


def _may_cost_a_member(event: Event) -> bool:
    about_people = event.event_type.startswith(("mugshots.", "witnesses.suspect_"))
    return (about_people and not isinstance(event, _ADDITIONS)) or isinstance(event, PolicyChanged)


def _sessions_with(act: Act, refiled: Sequence[Record[Event]]) -> set[UUID]:
    """The lineup sessions that showed any of these people or photos."""
    streams = [record.stream for record in refiled]
    moved_to = Booking.with_sealed.filter(photos__in=streams).values_list("offender", flat=True)
    people = same_people(act.department.id, [*streams, *moved_to])
    shown = Showing.objects.filter(Q(offender__in=people) | Q(photo__in=streams))
    own = shown.filter(department=act.department, session__kind=Kind.LINEUP)
    return set(own.values_list("session", flat=True))


def _review_ended(act: Act, lineup: Lineup) -> None:
    """A merge made by mistake must not cost a sound lineup for good."""
    assert lineup.session and lineup.session.closed_at
    doubled = lineup_members.duplicates(lineup)
    if doubled and not lineup.is_void and lineup.session.photos_seen:
        void(act, lineup, doubled)
    elif lineup.voided_afterwards and not doubled:
        blamed = [lineup.drawn[loss.place - 1] for loss in lineup.lost]
        if len(lineup_members.filed_under(blamed)) == len(blamed):
            _as_mugbook(act).append(lineup.session.id, LineupReinstated())


def void(act: Act, lineup: Lineup, lost: Sequence[Loss]) -> None:
    assert lineup.session
    voided = LineupVoided(losses=tuple(lost), afterwards=lineup.session.is_closed)
    _as_mugbook(act).append(lineup.session.id, voided)


def _as_mugbook(act: Act) -> Act:
    """Whoever changed the gallery may know nothing of the case, and did not choose this."""
    return Act(act.department, None, act.at, request_id=act.request_id)
