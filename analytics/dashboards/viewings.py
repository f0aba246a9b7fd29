"""What the dashboards about mug-book viewings share."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import date, timedelta
from typing import TypeVar

from django.db.models import QuerySet

from accounts import customs
from analytics.core.figures import MIN_OBSERVATIONS, Figure, rate
from analytics.dashboards.filters import DashboardFilters
from analytics.models import ViewingFact

T = TypeVar("T")

CONFIDENCE = {0: "0–39", 40: "40–59", 60: "60–79", 80: "80–89", 90: "90–100"}
FEWEST_PERIODS, MOST_PERIODS = 8, 26


def viewings(scope: DashboardFilters) -> QuerySet[ViewingFact]:
    return ViewingFact.objects.filter(scope.matching, closed=True)


def share(tally: Mapping[str, int], these: Collection[str], among: Collection[str]) -> Figure:
    return rate(*(sum(tally.get(name, 0) for name in names) for names in (these, among)))


def no_truth(scope: DashboardFilters) -> str:
    if scope.drills:
        return "No finished drill matches these filters. Run some from the Drills page."
    return (
        "No matching case has been confirmed independently of the pick. Investigators record "
        "that by adjudicating a witness session. Drills give figures sooner: choose that source."
    )


def by_period(daily: Mapping[date, Counter[T]], *, known: int) -> dict[str, Counter[T]]:
    """By weeks, months, quarters or years. Empty periods are kept.

    The finest that fits the chart and, unless that leaves no trend, shares out enough of the
    `known` viewings to give each period a rate.
    """
    first = min(daily)
    days = [first + timedelta(days=n) for n in range((max(daily) - first).days + 1)]
    most = min(max(known // MIN_OBSERVATIONS, FEWEST_PERIODS), MOST_PERIODS)
    if len(days) <= most * 7:
        names = [customs.current().day(day - timedelta(days=day.weekday())) for day in days]
    elif len(days) <= most * 30:
        names = [f"{day:%b %Y}" for day in days]
    elif len(days) <= most * 91:
        names = [f"{day.year} Q{(day.month + 2) // 3}" for day in days]
    else:
        names = [str(day.year) for day in days]
    periods: dict[str, Counter[T]] = defaultdict(Counter)
    for day, name in zip(days, names, strict=True):
        periods[name].update(daily.get(day, ()))
    return periods
