from datetime import date
from typing import Any
from uuid import UUID

from analytics.terms import RetrievalOutcome
from ledger.registry import Event, Value


class RunStarted(Event, name="analytics.run_started"):
    night: date

    def sentence(self) -> str:
        return f"The nightly run for {self.night} started."


class RunCompleted(Event, name="analytics.run_completed"):
    summary: str
    # The evidence was read as of this position.
    ledger_position: int
    feature_keys: list[str]
    report: dict[str, Any]
    selection: dict[str, Any]
    model_trial: dict[str, Any]

    def sentence(self) -> str:
        return f"The nightly run completed. {self.summary}"


class RunFailed(Event, name="analytics.run_failed"):
    summary: str

    def sentence(self) -> str:
        return f"The nightly run failed. {self.summary}"


class RerankedSearch(Value):
    """Where a target stood in a session's first search, in the gallery as it was then."""

    session: UUID
    target: UUID
    # Other ids of the same person, which a merge has revealed.
    aliases: tuple[UUID, ...]
    standing: RetrievalOutcome
    gallery: int | None = None
    # Out of `gallery`: under the ranker that ran the search, and under the paper's.
    own_rank: float | None = None
    paper_rank: float | None = None


class TargetsRanked(Event, name="analytics.targets_ranked"):
    # Each gallery was rebuilt from what remained at this position, up to its search's own.
    ledger_position: int
    searches: tuple[RerankedSearch, ...]

    def sentence(self) -> str:
        return f"Searches whose target is now known were ranked again: {len(self.searches):,}."


class Exposure(Value):
    day: date
    drill: bool
    procedure: str
    model: str
    # Photos shown, by attribute and group.
    shown: dict[str, dict[str, int]]


class Census(Value):
    ledger_position: int
    # Searchable people, by attribute and group.
    people: dict[str, dict[str, int]]
    # Over the last year, counting each person once a case: in all, and for those shown most.
    appearances: int
    most_shown: dict[UUID, int]


class ExposureCounted(Event, name="analytics.exposure_counted"):
    """Counts only, and no small group is named, so that nothing here needs erasing."""

    census: Census
    # Since the previous count.
    exposures: tuple[Exposure, ...]

    def sentence(self) -> str:
        return "The gallery and the photos shown were counted by sex, age and recorded race."
