"""What stands in the way of building, changing or presenting a lineup."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from django.urls import reverse

from mugshots import storage
from witnesses.models import Lineup
from witnesses.operations.start_obstacles import if_in_session, unless_overridden
from witnesses.queries import lineup_members
from witnesses.queries.faces import displayable
from witnesses.queries.filler_search import Assessment, FillerSearch, words_of
from witnesses.queries.lineup_photos import repeats_suspect, source_of
from witnesses.queries.lineup_plans import Plan, search_for
from witnesses.queries.nearest_photos import NO_PHOTO
from witnesses.queries.obstacles import Obstacle, if_cleared, if_closed
from witnesses.terms import Cause, Waiver

SEEN = "This witness has already been shown the suspect, so a pick may only repeat that."


def plan_obstacles(plan: Plan, *, has_words: bool) -> Iterator[Obstacle]:
    """All that is known without a search for fillers. `has_words`: a description comes with it."""
    if plan.case:
        yield from if_closed(plan.case)
    if plan.suspect:
        yield from if_cleared(plan.suspect)
    if (plan.suspect or plan.offender) and not plan.photo():
        yield Obstacle(NO_PHOTO)
    if not (plan.is_described or has_words):
        yield Obstacle(
            "Fillers must fit the witness's description, and this witness has not yet described "
            f"{str(plan.perpetrator or 'the perpetrator').lower()}. Take a description first."
        )
    if plan.witness:
        yield from (replace(each, stops=False) for each in if_in_session(plan.witness))


def draft_obstacles(lineup: Lineup) -> Iterator[Obstacle]:
    if not lineup.is_draft:
        yield Obstacle(
            "This lineup has been started or discarded, so it cannot change.",
            {"Open the lineup": lineup.get_absolute_url()},
        )


def changing_obstacles(lineup: Lineup) -> Iterator[Obstacle]:
    yield from draft_obstacles(lineup)
    yield from if_closed(lineup.case)
    yield from if_cleared(lineup.suspect)


def suspect_photo_obstacles(lineup: Lineup) -> Iterator[Obstacle]:
    suspect = lineup.members[0]
    if not displayable(lineup.department, [suspect.photo]):
        problem = "may no longer be shown"
    elif not (source := source_of(lineup)):
        problem = "has changed since it was chosen"
    elif not storage.is_sound(
        lineup.department_id, source.original_sha256 if lineup.framing else suspect.sha256
    ):
        problem = Cause.DAMAGED.label
    elif any(each.cause == Cause.MOVED for each in lineup_members.losses(lineup, [suspect])):
        problem = Cause.MOVED.label
    else:
        return
    yield Obstacle(
        f"The suspect's photo {problem}. Choose a photo of them, or discard this lineup.",
        {"Discard the lineup": reverse("discard-lineup", args=[lineup.id])},
    )


class Review:
    """A draft as it stands now. Each part is worked out once."""

    def __init__(self, lineup: Lineup) -> None:
        self.lineup = lineup
        self.photo_obstacles = list(suspect_photo_obstacles(lineup))

    @cached_property
    def search(self) -> FillerSearch:
        return search_for(self.lineup)

    @property
    def words(self) -> str:
        return words_of(self.lineup.witness_id, self.lineup.suspect.perpetrator_id)

    @cached_property
    def assessment(self) -> Assessment | None:
        """None while the suspect's photo cannot be used."""
        return None if self.photo_obstacles else self.search.assess(self.lineup.members[1:])

    @cached_property
    def unfit(self) -> dict[int, str]:
        """By number, the fillers that can no longer be used, and why."""
        if self.photo_obstacles:
            return {}
        members = self.lineup.members
        lost = (each for each in lineup_members.losses(self.lineup, members) if not each.suspect)
        found = {each.place - 1: f"has a photo that {each.fate}" for each in lost}
        return dict(sorted((found | self.search.unfit(members[1:])).items()))

    @cached_property
    def departures(self) -> dict[Waiver, str]:
        """The rules that presenting it would set aside, each with the reason."""
        found = {Waiver.REPEAT: SEEN} if repeats_suspect(self.lineup) else {}
        if self.assessment and self.assessment.needs_override:
            found[Waiver.UNLIKE] = " ".join(self.assessment.reasons)
        return found

    def faults(self) -> Iterator[Obstacle]:
        """The obstacles to presenting it that no override lifts."""
        yield from changing_obstacles(self.lineup)
        yield from if_in_session(self.lineup.witness)
        yield from self.photo_obstacles
        for number, why in self.unfit.items():
            yield Obstacle(f"Filler {number} can no longer be used: it {why}. Swap it for another.")

    def obstacles(self) -> Iterator[Obstacle]:
        yield from self.faults()
        for kind, why in self.departures.items():
            problem = Obstacle(f"{why} Presenting it needs a supervisor's override.")
            yield from unless_overridden(problem, self.lineup.witness, kind, self.lineup)


def presenting_obstacles(lineup: Lineup) -> Iterator[Obstacle]:
    return Review(lineup).obstacles() if lineup.is_draft else draft_obstacles(lineup)
