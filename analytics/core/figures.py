"""A figure in a report: a value with its 95% interval and n, or the reason why there is none."""

from collections.abc import Callable
from typing import NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from analytics.core.promotion import folds_by_target

MIN_OBSERVATIONS = 10
Z = float(stats.norm.ppf(0.975))
JACKKNIFE_GROUPS = 20
_DECIMALS = 5


class Figure(TypedDict):
    value: float | None
    low: float | None
    high: float | None
    n: int
    reason: NotRequired[str]  # present exactly when value is None


def no_figure(n: int, reason: str) -> Figure:
    return {"value": None, "low": None, "high": None, "n": int(n), "reason": reason}


def too_few(n: int, unit: str, needed: int = MIN_OBSERVATIONS) -> Figure:
    return no_figure(n, f"Needs {needed} {unit}; has {n}.")


def figure(value: float, low: float, high: float, n: int) -> Figure:
    if not np.isfinite([value, low, high]).all():
        return no_figure(n, "The codings vary too little.")
    value, low, high = (round(float(x), _DECIMALS) + 0.0 for x in (value, low, high))
    return {"value": value, "low": low, "high": high, "n": int(n)}


def estimate(
    value: float,
    margin: float,
    n: int,
    unit: str,
    *,
    least: float = 0,
    most: float = np.inf,
    needed: int = MIN_OBSERVATIONS,
) -> Figure:
    """value ± margin, cut to the range that the quantity can take."""
    if n < needed:
        return too_few(n, unit, needed)
    value, low, high = np.clip([value, value - margin, value + margin], least, most)
    return figure(value, low, high, n)


def mean_figure(values: NDArray[np.float64], unit: str, *, least: float = -np.inf) -> Figure:
    """The mean of independent values, with Student's interval."""
    n = len(values)
    if n < MIN_OBSERVATIONS:
        return too_few(n, unit)
    margin = stats.t.ppf(0.975, n - 1) * values.std(ddof=1) / np.sqrt(n)
    return estimate(values.mean(), margin, n, unit, least=least)


def median_figure(values: NDArray[np.float64], unit: str) -> Figure:
    """With the interval between two order statistics, which assumes nothing of their shape."""
    n = len(values)
    if n < MIN_OBSERVATIONS:
        return too_few(n, unit)
    ordered, below = np.sort(values), int(stats.binom.ppf(0.025, n, 0.5)) - 1
    return figure(float(np.median(ordered)), ordered[below], ordered[n - 1 - below], n)


def share_figure(share: float, margin: float, n: int, unit: str, *, trials: int) -> Figure:
    """Wilson's interval, which keeps its width at 0 and 1.

    The `trials` are not independent, so they count only for as many as the jackknife `margin`
    implies, and for the n targets where it implies nothing.
    """
    if n < MIN_OBSERVATIONS:
        return too_few(n, unit)
    size = min(share * (1 - share) * (Z / margin) ** 2, trials) if margin > 0 else n
    return figure(share, *wilson(share, size), n)


def wilson(share: float, size: float) -> tuple[float, float]:
    """Wilson's score interval: (np + Z²/2 ± Z sqrt(np(1 - p) + Z²/4)) / (n + Z²)."""
    centre = (size * share + Z**2 / 2) / (size + Z**2)
    half = Z * (size * share * (1 - share) + Z**2 / 4) ** 0.5 / (size + Z**2)
    return centre - half, centre + half


def rate(count: int, n: int) -> Figure:
    """count / n with Wilson's interval, which is honest about an n however small."""
    return figure(count / n, *wilson(count / n, n), n) if n else no_figure(0, "None to count.")


def mean_of_sums(total: float, squares: float, n: int, *, least: float = -np.inf) -> Figure:
    """As `mean_figure`, from sums that a database can add up."""
    if n < MIN_OBSERVATIONS:
        return too_few(n, "observations")
    spread = (max(squares - total**2 / n, 0) / (n - 1) / n) ** 0.5
    return estimate(total / n, special.stdtrit(n - 1, 0.975) * spread, n, "", least=least)


def correlation_figure(r: float, n: int) -> Figure:
    """Pearson's r of n pairs, with Fisher's interval: tanh(atanh r ± Z / sqrt(n - 3))."""
    shift = np.tanh(np.array([-Z, Z]) / np.sqrt(n - 3))
    low, high = (r + shift) / (1 + r * shift)
    return figure(r, low, high, n)


def jackknife(
    statistic: Callable[[NDArray[np.bool_]], NDArray[np.float64]], person: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """A statistic of all rows, and its 95% margin from leaving out each of 20 groups of people.

    The delete-a-group jackknife: margin = t sqrt((g - 1) × variance of the g partial values).
    `statistic` takes a mask of the rows to use. `person`, shape (rows,), keeps one person's
    rows together, because they are not independent.
    """
    group = folds_by_target(person, JACKKNIFE_GROUPS)
    count = min(len(np.unique(person)), JACKKNIFE_GROUPS)
    value = statistic(group >= 0)
    if count < 2:
        return value, np.full_like(value, np.nan)
    partial = np.array([statistic(group != out) for out in range(count)])
    return value, stats.t.ppf(0.975, count - 1) * np.sqrt((count - 1) * partial.var(axis=0))


def ratio_or_nan(
    top: NDArray[np.float64] | NDArray[np.int64], bottom: NDArray[np.float64] | NDArray[np.int64]
) -> NDArray[np.float64]:
    """top / bottom, and NaN where there is nothing to divide by."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.nan))


def people_with(cells: NDArray[np.bool_], person: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each column of `cells`, shape (rows, columns), how many people have a row marked."""
    return np.array([len(np.unique(person[column])) for column in cells.T], dtype=np.int64)
