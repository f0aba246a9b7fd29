"""The moment at which a lineup is fixed: its changed photos are stored, and its order drawn."""

import secrets
from collections import Counter
from uuid import UUID

from accounts.acts import Act
from mugshots import storage
from mugshots.images import Image
from witnesses.events.lineups import LineupDrawnWithEstimate
from witnesses.events.viewings import Shown
from witnesses.models import Lineup
from witnesses.operations import overrides
from witnesses.operations.lineup_obstacles import Review
from witnesses.queries.lineup_photos import as_shown


def draw(act: Act, lineup: Lineup, session: UUID, *, on_paper: bool) -> tuple[Shown, ...]:
    """Call it inside the operation that opened the session. Returns the witness's order."""
    review = Review(lineup)
    assert review.assessment
    for kind in review.departures:
        overrides.use(act, session, lineup.witness_id, kind, lineup)
    fairness = review.assessment.fairness
    members = lineup.members
    with storage.writing(act.department.id) as keep:
        for number, member in enumerate(members if lineup.changes_in_words else ()):
            copy = Image(jpeg := as_shown(lineup, number), jpeg)
            if copy.shown_sha256 != member.sha256:
                keep(copy)
                members[number] = member.model_copy(update={"sha256": copy.shown_sha256})
        suspect, *others = members
        secrets.SystemRandom().shuffle(others)
        others.insert(_suspects_place(lineup), suspect)
        order = tuple(others)
        act.append(
            session,
            LineupDrawnWithEstimate(
                lineup=lineup.id, order=order, on_paper=on_paper, fairness=fairness
            ),
        )
    return order


def _suspects_place(lineup: Lineup) -> int:
    """From 0. Witnesses talk, so it is one of those that this suspect has had least often."""
    earlier = lineup.suspect.lineups.filter(session__isnull=False).order_by("session__position")
    had = [[each.photo for each in one.drawn].index(one.members[0].photo) for one in earlier]
    places, times = [p for p in range(len(lineup.members)) if p not in had[-1:]], Counter(had)
    fewest = min(times[place] for place in places)
    return secrets.choice([place for place in places if times[place] == fewest])
