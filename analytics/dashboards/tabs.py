"""The dashboards, in the order of their tabs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from analytics.dashboards import (
    errors_by_group,
    fatigue,
    features,
    health,
    lineups,
    outcomes,
    photo_model,
    ranks,
    raters,
)
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import Panel

SESSION_FILTERS = ("source", "since", "until", "procedure", "model")
RUN_FILTERS = ("run", "until")
EVERY_FILTER = (*SESSION_FILTERS, "run")


@dataclass(frozen=True)
class Dashboard:
    key: str
    title: str
    question: str
    panels: Callable[[DashboardFilters], list[Panel]]
    filters: Sequence[str] = SESSION_FILTERS

    @property
    def url_name(self) -> str:
        return f"dashboard-{self.key}"


DASHBOARDS = (
    Dashboard("outcomes", "Outcomes", "Are witnesses finding the right people?", outcomes.panels),
    Dashboard(
        "retrieval", "Retrieval", "How near the front does the search put the target?", ranks.panels
    ),
    Dashboard(
        "fatigue",
        "Fatigue and confidence",
        "When do witnesses start to go wrong, and do they know it?",
        fatigue.panels,
    ),
    Dashboard(
        "lineups",
        "Lineups",
        "How well do lineups tell the guilty from the innocent?",
        lineups.panels,
        ("since", "until", "procedure"),
    ),
    Dashboard(
        "features", "Features", "Which questions are worth asking?", features.panels, RUN_FILTERS
    ),
    Dashboard("raters", "Raters", "Do raters code faces alike?", raters.panels, RUN_FILTERS),
    Dashboard(
        "photo-model",
        "Photo model",
        "Do codings predicted from photos agree with coders, and for whom?",
        photo_model.panels,
        (),
    ),
    Dashboard(
        "errors",
        "Who bears the errors",
        "Whom does the system put at risk?",
        errors_by_group.panels,
    ),
    Dashboard(
        "health", "Health", "Is everything running as it should?", health.panels, ("since", "until")
    ),
)
