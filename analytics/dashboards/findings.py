"""The nightly run that a dashboard reads."""

from dataclasses import dataclass

from django.utils.formats import date_format

from analytics import queries
from analytics.dashboards.panels import nothing_yet
from analytics.dashboards.scope import Scope
from analytics.models import NightlyRun
from mugshots.queries import current_catalogue


@dataclass(frozen=True)
class Findings:
    run: NightlyRun
    # Of the run's features, in its order. A retired feature has none.
    labels: list[str | None]

    @property
    def source(self) -> str:
        return f"From the nightly run of {date_format(self.run.night)}."


def findings_in(scope: Scope) -> Findings | None:
    """The last run that completed, up to the scope's last day."""
    runs = queries.runs(scope.department).filter(status=NightlyRun.Status.COMPLETED).defer(None)
    run = (runs.filter(night__lte=scope.until) if scope.until else runs).last()
    if run is None:
        return None
    entries = current_catalogue(scope.department.id).entries
    return Findings(
        run, [None if entries[k].retired else entries[k].label for k in run.feature_keys]
    )


NO_RUN = nothing_yet(
    "findings",
    "No findings yet",
    "These figures come from the nightly run, and none had completed by this date. "
    "An analyst can start one from the Health page.",
)
