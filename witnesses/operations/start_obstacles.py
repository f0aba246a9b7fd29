"""What stands in the way of starting a witness session."""

from collections.abc import Iterator
from dataclasses import replace

from django.urls import reverse

from retrieval.queries import searchable
from witnesses.models import Lineup, Perpetrator, Witness, hot_path
from witnesses.operations import overrides
from witnesses.queries.obstacles import (
    Obstacle,
    for_choices,
    if_busy_elsewhere,
    if_closed,
    resume_or_abandon,
)
from witnesses.queries.sessions import (
    people_in,
    photos_viewed,
    shown_to,
)
from witnesses.terms import CLOSED, Waiver


def session_obstacles(witness: Witness) -> Iterator[Obstacle]:
    """To a session of any kind."""
    yield from if_closed(witness.case)
    yield from if_in_session(witness)


def viewing_obstacles(witness: Witness, perpetrator: Perpetrator) -> Iterator[Obstacle]:
    yield from session_obstacles(witness)
    lineup = {"Make a lineup": f"{reverse('new-lineup')}?witness={witness.id}"}
    if not searchable(witness.department).exists():
        yield Obstacle(
            "The gallery has no photos yet, so there is nothing to show.",
            {"Take a description instead": reverse("describe", args=[witness.id])},
        )
    if (seen := photos_viewed(witness.id)) >= witness.department.viewing_cap:
        yield Obstacle(f"This witness has already seen {seen} photos, which is the limit.", lineup)
    if hot_path.has_suspect(perpetrator.id):
        problem = (
            "This perpetrator has a suspect, so build a lineup instead. "
            "A mug-book viewing now needs a supervisor's override."
        )
        yield from unless_overridden(Obstacle(problem, lineup), witness, Waiver.VIEWING)


def viewing_form_obstacles(witness: Witness) -> Iterator[Obstacle]:
    roles = witness.case.perpetrators.order_by("number")
    yield from for_choices((role.title, viewing_obstacles(witness, role)) for role in roles)
    if seen := len(people_in(shown_to(witness.id))):
        left_out = Obstacle(
            f"The {seen:,} {'person' if seen == 1 else 'people'} whom this witness has already "
            "been shown will be left out. Showing them again needs a supervisor's override.",
            stops=False,
        )
        yield from unless_overridden(left_out, witness, Waiver.REPEAT)


def if_in_session(witness: Witness) -> Iterator[Obstacle]:
    problem = "This witness already has an open session. Resume it or abandon it."
    for session in witness.sessions.exclude(stage__in=CLOSED):
        yield resume_or_abandon(problem, session)
    yield from if_busy_elsewhere(witness)


def unless_overridden(
    obstacle: Obstacle, witness: Witness, kind: Waiver, lineup: Lineup | None = None
) -> Iterator[Obstacle]:
    """It spends nothing. The operation does that, once nothing else is in the way."""
    if overrides.in_hand(witness.id, kind, lineup):
        return
    obstacle = replace(obstacle, refusal=overrides.NeedsOverride)
    if overrides.unused(witness.id, kind, lineup).exists():
        yield replace(obstacle, problem=f"{obstacle.problem} One is waiting for a supervisor.")
    else:
        for_viewing = f"{reverse('request-override', args=[witness.id])}?allow={kind}"
        request = lineup.get_absolute_url() if lineup else for_viewing
        yield replace(obstacle, remedies={**obstacle.remedies, "Request an override": request})
