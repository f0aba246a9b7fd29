"""What stands in the way of starting a witness session, or of building or presenting a lineup."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import urlencode

from django.urls import reverse

from retrieval.queries import searchable
from witnesses.models import Lineup, Perpetrator, Suspect, Witness, hot_path
from witnesses.operations import overrides
from witnesses.queries import fillers, lineup_members
from witnesses.queries.damaged_photos import damaged_places
from witnesses.queries.faces import displayable, suspect_faces
from witnesses.queries.obstacles import (
    Obstacle,
    for_choices,
    if_cleared,
    if_closed,
    resume_or_abandon,
)
from witnesses.queries.sessions import (
    first_description,
    has_seen,
    people_in,
    photos_viewed,
    shown_to,
)
from witnesses.terms import CLOSED, Cause, Decision, Waiver

SUSPECT_WITHDRAWN = "The suspect's photo may no longer be shown. Discard this lineup."


def session_obstacles(witness: Witness) -> Iterator[Obstacle]:
    """To a session of any kind."""
    yield from if_closed(witness.case)
    yield from _if_in_session(witness)


def viewing_obstacles(witness: Witness, perpetrator: Perpetrator) -> Iterator[Obstacle]:
    yield from session_obstacles(witness)
    lineup = {"Build a lineup": reverse("build-lineup", args=[witness.id])}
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
        yield from _unless_overridden(Obstacle(problem, lineup), witness, Waiver.VIEWING)


def viewing_form_obstacles(witness: Witness) -> Iterator[Obstacle]:
    roles = witness.case.perpetrators.order_by("number")
    yield from for_choices((role.title, viewing_obstacles(witness, role)) for role in roles)
    if seen := len(people_in(shown_to(witness.id))):
        left_out = Obstacle(
            f"The {seen:,} {'person' if seen == 1 else 'people'} whom this witness has already "
            "been shown will be left out. Showing them again needs a supervisor's override.",
            stops=False,
        )
        yield from _unless_overridden(left_out, witness, Waiver.REPEAT)


def lineup_form_obstacles(witness: Witness) -> Iterator[Obstacle]:
    standing = [
        (f"{face.name}, as {suspect.perpetrator.title}", suspect)
        for suspect, face in suspect_faces(witness.case)
        if not (suspect.cleared or face.withheld)
    ]
    yield from for_choices(
        (label, build_and_filler_obstacles(witness, suspect)) for label, suspect in standing
    )
    if not standing:
        yield from if_closed(witness.case)
        name = {"Name a suspect": reverse("name-suspect", args=[witness.case_id])}
        yield Obstacle("This case has no suspect who can be put in a lineup.", name)
        roles = witness.case.perpetrators.order_by("number")
        yield from for_choices((role.title, _if_undescribed(witness, role)) for role in roles)


def suspect_obstacles(suspect: Suspect) -> Iterator[Obstacle]:
    yield from if_closed(suspect.case)
    yield from if_cleared(suspect)


def build_obstacles(witness: Witness, suspect: Suspect) -> Iterator[Obstacle]:
    """All that is known without a search for fillers."""
    yield from suspect_obstacles(suspect)
    yield from _if_undescribed(witness, suspect.perpetrator)
    if not fillers.portrait_of(suspect):
        yield Obstacle(fillers.NO_PHOTO)
        return
    brief = fillers.Brief.first(witness.id, suspect)
    yield from _if_unrated(brief)
    for later in (*_if_in_session(witness), *_if_seen(witness, brief)):
        yield replace(later, stops=False)


def filler_obstacles(
    witness: Witness, brief: fillers.Brief, found: fillers.SuggestedFillers
) -> Iterator[Obstacle]:
    """Never padded unasked: a filler whom anyone can dismiss only makes a lineup look fair."""
    wanted = witness.department.lineup_fillers
    if (fitting := len(found.matching) + len(found.nearest)) < wanted:
        unrecorded = " The suspect's sex is not recorded, so no one whose sex is can be a filler."
        yield Obstacle(
            f"A lineup needs {wanted} fillers, and the search found only {fitting} who fit the "
            "description, have the suspect's recorded sex and are new to this witness."
            f"{unrecorded * (not brief.standard().sex)} Add or code more photos.",
            {"See the uncoded photos": f"{reverse('admin:mugshots_photo_changelist')}?coded=no"},
        )
    elif found.nearest:
        labels = dict.fromkeys(label for each in found.nearest.values() for label in each)
        problem = (
            f"A lineup needs {wanted} fillers, and the search found only {len(found.matching)} who "
            "also match the suspect at a glance. The next nearest differ in, or lack a coding of: "
            f"{_listed(labels)}. Add or code more photos, or request an override to use them."
        )
        yield from _unless_overridden(Obstacle(problem), witness, Waiver.UNLIKE, brief.suspect)


def build_and_filler_obstacles(witness: Witness, suspect: Suspect) -> Iterator[Obstacle]:
    """For a page to say in advance. The operation makes the same two checks, around its search."""
    yield from (known := list(build_obstacles(witness, suspect)))
    if not any(each.stops for each in known):
        brief = fillers.Brief.first(witness.id, suspect)
        found = fillers.suggest(brief, count=witness.department.lineup_fillers)
        yield from filler_obstacles(witness, brief, found)


def draft_obstacles(lineup: Lineup) -> Iterator[Obstacle]:
    if not lineup.is_draft:
        yield Obstacle(
            "This lineup has been started or discarded, so it cannot change.",
            {"Open the lineup": lineup.get_absolute_url()},
        )


def presenting_obstacles(lineup: Lineup) -> Iterator[Obstacle]:
    if not lineup.is_draft:
        yield from draft_obstacles(lineup)
        return
    witness, suspect, brief = lineup.witness, lineup.suspect, fillers.Brief.of(lineup)
    yield from session_obstacles(witness)
    yield from if_cleared(suspect)
    discard = {"Discard the lineup": reverse("discard-lineup", args=[lineup.id])}
    if not displayable(lineup.department, [brief.suspect_photo.photo]):
        yield Obstacle(SUSPECT_WITHDRAWN, discard)
        return
    if fillers.portrait_of(suspect) != brief.suspect_photo.sha256:
        yield Obstacle(
            "The suspect's photo has changed since the fillers were matched to it. "
            "Discard this lineup and build another.",
            discard,
        )
        return
    if damaged := damaged_places(lineup.department_id, lineup.members):
        for number in (place - 1 for place in damaged):
            whose = f"filler {number}" if number else "the suspect"
            yield Obstacle(
                f"The photo of {whose} cannot be shown, because its file is missing or altered. "
                "An administrator can restore it from a backup.",
                _swap(lineup, number) if number else discard,
            )
        return
    yield from _if_unrated(brief)
    unfit = fillers.unfit(lineup)
    for number, why in unfit.items():
        problem = f"Filler {number} can no longer be used: it {why}. Swap it for another."
        yield Obstacle(problem, _swap(lineup, number))
    for loss in lineup_members.losses(lineup, lineup.members):
        number = loss.place - 1
        if loss.suspect and loss.cause == Cause.MOVED:
            yield Obstacle(f"The suspect's photo {loss.fate}. Discard this lineup.", discard)
        elif not loss.suspect and number not in unfit:
            problem = f"Filler {number} can no longer be used: its photo {loss.fate}. Swap it."
            yield Obstacle(problem, _swap(lineup, number))
    yield from _if_seen(witness, brief)
    for number, labels in fillers.differences(lineup).items():
        if number not in unfit:
            problem = (
                f"Filler {number} differs from the suspect in {_listed(labels)}. "
                "Swap it for another, or request an override."
            )
            differs = Obstacle(problem, _swap(lineup, number))
            yield from _unless_overridden(differs, witness, Waiver.UNLIKE, suspect)


def _if_in_session(witness: Witness) -> Iterator[Obstacle]:
    problem = "This witness already has an open session. Resume it or abandon it."
    for session in witness.sessions.exclude(stage__in=CLOSED):
        yield resume_or_abandon(problem, session)


def _if_undescribed(witness: Witness, perpetrator: Perpetrator) -> Iterator[Obstacle]:
    if not first_description(witness.id, perpetrator.id):
        describe = reverse("describe", args=[witness.id])
        yield Obstacle(
            "Fillers must fit the witness's description, and this witness has not yet described "
            f"{str(perpetrator).lower()} on the scales. Take a description first.",
            {"Take a description": f"{describe}?perpetrator={perpetrator.number}"},
        )


def _if_unrated(brief: fillers.Brief) -> Iterator[Obstacle]:
    if unrated := brief.standard().unrated:
        yield Obstacle(
            "Fillers must match the suspect at a glance, and the suspect's photo has no rating of: "
            f"{_listed(unrated)}. Rate the photo first.",
            {"Rate the photo": reverse("rate-suspect", args=[brief.suspect.id])},
        )


def _if_seen(witness: Witness, brief: fillers.Brief) -> Iterator[Obstacle]:
    if has_seen(witness.id, brief.suspect, brief.suspect_photo.sha256):
        seen = Obstacle(
            "This witness has already been shown the suspect. "
            "Showing them again needs a supervisor's override."
        )
        yield from _unless_overridden(seen, witness, Waiver.REPEAT, brief.suspect)


def _unless_overridden(
    obstacle: Obstacle, witness: Witness, kind: Waiver, suspect: Suspect | None = None
) -> Iterator[Obstacle]:
    """It spends nothing. The operation does that, once nothing else is in the way."""
    whose = suspect.id if suspect else None
    if overrides.in_hand(witness.id, kind, whose):
        return
    obstacle = replace(obstacle, refusal=overrides.NeedsOverride)
    if overrides.unused(witness.id, kind, whose).filter(decision=Decision.PENDING).exists():
        yield replace(obstacle, problem=f"{obstacle.problem} One is waiting for a supervisor.")
    else:
        query = urlencode({"allow": f"{kind}:{whose}" if whose else kind})
        request = f"{reverse('request-override', args=[witness.id])}?{query}"
        yield replace(obstacle, remedies={**obstacle.remedies, "Request an override": request})


def _swap(lineup: Lineup, number: int) -> dict[str, str]:
    return {f"Swap filler {number}": reverse("swap-filler", args=[lineup.id, number])}


def _listed(labels: Iterable[str]) -> str:
    return ", ".join(labels).lower()
