"""The nightly run that a dashboard reads."""

from dataclasses import dataclass

from analytics import queries
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import nothing_yet
from analytics.models import NightlyRun
from mugshots.queries import current_catalogue


@dataclass(frozen=True)
class RunReport:
    run: NightlyRun
    # Of the run's features, in its order. A retired feature has none.
    labels: list[str | None]
    source: str


def report_for(scope: DashboardFilters) -> RunReport | None:
    """The run that the scope names, or else the last that completed up to its last day."""
    runs = queries.completed_runs(scope.department).defer(None)
    if scope.run:
        runs = runs.filter(id=scope.run)
    elif scope.until:
        runs = runs.filter(night__lte=scope.until)
    run = runs.last()
    if run is None:
        return None
    entries = current_catalogue(scope.department.id).entries
    labels = [None if entries[key].retired else entries[key].label for key in run.feature_keys]
    started = scope.when(run.created_at)
    return RunReport(run, labels, f"From the nightly run of {started}.")


NO_RUN = nothing_yet(
    "findings",
    "No findings yet",
    "These figures come from the nightly run, and none had completed by this date. "
    "An analyst can start one from the Health page.",
)
