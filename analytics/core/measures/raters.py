"""How well raters agree with one another, and which way each one leans."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from analytics.core.evidence import Evidence
from analytics.core.figures import (
    JACKKNIFE_GROUPS,
    MIN_OBSERVATIONS,
    Figure,
    estimate,
    jackknife,
    mean_figure,
    no_figure,
    ratio_or_nan,
)
from analytics.core.promotion import folds_by_target
from analytics.core.rows import moments, take, usable_codings
from mugshots.core.scale import BLANK
from retrieval.core.records import UNKNOWN_RATER, Codings

_MOST_LEANS = 3
_QUARTERS = 8
_SHARED = "photos coded by two raters"


class Lean(TypedDict):
    feature: int
    bias: Figure


class RaterMeasures(TypedDict):
    rater: int
    codings: int
    # Scale points above the other raters. It is fair only if photos were dealt out at random.
    bias: Figure
    paired_bias: Figure  # the same, on photos that another rater coded too
    leans: list[Lean]  # the scales with the largest bias, among those beyond chance


def independent_codings(evidence: Evidence) -> Codings:
    """Each rater's last coding of each searchable photo. Unknown raters count as all different."""
    codings = evidence.codings
    rows = np.flatnonzero(usable_codings(evidence))
    rows = rows[np.lexsort((codings.rater[rows], codings.photo[rows]))]
    photo, rater = codings.photo[rows], codings.rater[rows]
    last = rater == UNKNOWN_RATER
    last |= (np.diff(photo, append=-1) != 0) | (np.diff(rater, append=UNKNOWN_RATER) != 0)
    return Codings(photo[last], rater[last], codings.values[rows[last]])


def agreement(codings: Codings) -> list[Figure]:
    """Krippendorff's alpha for each feature, with the interval metric.

    alpha = 1 - D_o / D_e. A photo with m >= 2 values and sum of squares SS about their mean adds
    2 m SS / (m - 1) / n to D_o, and D_e is twice the variance of all n such values.
    """
    groups = []
    for _, (count, total, squares) in _coded_twice(codings):
        pairable = count >= 2
        within = (count * squares - total**2) / np.maximum(count - 1, 1)
        groups.append((np.stack([pairable, count, total, squares, within]) * pairable).sum(axis=1))
    terms = np.reshape(groups, (len(groups), 5, codings.values.shape[1]))

    def alpha(kept: NDArray[np.bool_]) -> NDArray[np.float64]:
        _, n, sums, sum_of_squares, disagreement = terms[kept].sum(axis=0)
        return 1 - ratio_or_nan((n - 1) * disagreement, n * sum_of_squares - sums**2)

    photos = terms[:, 0].sum(axis=0).astype(np.int64)
    return [
        estimate(value, margin, n, _SHARED, least=-1, most=1)
        for value, margin, n in zip(*jackknife(alpha, np.arange(len(terms))), photos, strict=True)
    ]


def rater_biases(codings: Codings) -> list[RaterMeasures]:
    """One entry for each known rater, in order of key.

    bias = the rater's mean less all other raters' mean, with Welch's t interval. A lean on one
    of F scales must clear 0.05 / F (Bonferroni's correction).
    """
    keys, rater, sizes = np.unique(codings.rater, return_inverse=True, return_counts=True)
    totals = moments(codings.values, rater, len(keys))
    features = codings.values.shape[1]
    by_feature = _against_the_rest(totals, chance=0.05 / features)

    # A coding's lean is its mean distance above the gallery's average for each scale.
    average = np.nan_to_num(ratio_or_nan(totals[1].sum(axis=0), totals[0].sum(axis=0)))
    seen = codings.values != BLANK
    expected = np.einsum("cf,f->c", seen, average)
    lean = (codings.values.sum(axis=1) - expected) / seen.sum(axis=1)
    sums = [np.bincount(rater, lean**power, len(keys)) for power in range(3)]
    overall = _against_the_rest(np.array(sums, dtype=np.float64), chance=0.05)

    paired = _paired_differences(codings)
    report: list[RaterMeasures] = []
    for index in np.flatnonzero(keys != UNKNOWN_RATER):
        bias, margin, n = by_feature[:, index]
        clear = np.flatnonzero(np.abs(bias) > margin)
        report.append(
            {
                "rater": int(keys[index]),
                "codings": int(sizes[index]),
                "bias": _bias(*overall[:, index]),
                "paired_bias": mean_figure(np.array(paired[keys[index]]), _SHARED),
                "leans": [
                    {"feature": int(f), "bias": _bias(bias[f], margin[f], n[f])}
                    for f in clear[np.argsort(-np.abs(bias[clear]))[:_MOST_LEANS]]
                ],
            }
        )
    return report


def biases_by_quarter(
    evidence: Evidence, month: NDArray[np.int64]
) -> dict[str, list[tuple[int, Figure]]]:
    """Each rater's bias against the others in the same quarter, since the intake changes too.

    `month`, shape (C,), is when each coding was made, in months since the year 0.
    """
    codings, found = evidence.codings, {}
    for quarter in np.unique(month // 3)[-_QUARTERS:].tolist():
        made = take(codings, month // 3 == quarter)
        raters = rater_biases(independent_codings(replace(evidence, codings=made)))
        found[f"{quarter // 4} Q{quarter % 4 + 1}"] = [(r["rater"], r["bias"]) for r in raters]
    return found


def _bias(value: float, margin: float, n: float) -> Figure:
    if n >= MIN_OBSERVATIONS and np.isnan(margin):
        return no_figure(int(n), f"Needs {MIN_OBSERVATIONS} codings by other raters.")
    return estimate(value, margin, int(n), "codings", least=-np.inf)


def _against_the_rest(sums: NDArray[np.float64], *, chance: float) -> NDArray[np.float64]:
    """Each rater's mean less all others', Welch's margin and n, from moments (3, raters, ...)."""
    sides = []
    for n, total, squares in (sums, sums.sum(axis=1, keepdims=True) - sums):
        n = np.where(n >= MIN_OBSERVATIONS, n, np.nan)
        sides.append((total / n, (squares - total**2 / n).clip(0) / (n - 1) / n, n))
    (own, own_variance, own_n), (rest, rest_variance, rest_n) = sides
    t = stats.t.ppf(1 - chance / 2, np.minimum(own_n, rest_n) - 1)
    return np.array([own - rest, t * np.sqrt(own_variance + rest_variance), sums[0]])


def _paired_differences(codings: Codings) -> dict[int, list[float]]:
    """By rater, each coding's mean distance above the other codings of its photo."""
    by_rater = defaultdict(list)
    for part, sums in _coded_twice(codings):
        count, total = sums[:2, part.photo]
        compared = (part.values != BLANK) & (count >= 2)
        gaps = (part.values - (total - part.values) / np.maximum(count - 1, 1)) * compared
        known = compared.any(axis=1)
        means = gaps.sum(axis=1)[known] / compared.sum(axis=1)[known]
        for rater, mean in zip(part.rater[known].tolist(), means.tolist(), strict=True):
            by_rater[rater].append(mean)
    return by_rater


def _coded_twice(codings: Codings) -> Iterator[tuple[Codings, NDArray[np.float64]]]:
    """Photos with several codings, in the jackknife's groups, so that few are in memory at once.

    Each group comes with its photos renumbered from 0, and with their `moments`.
    """
    shared = np.flatnonzero(np.bincount(codings.photo)[codings.photo] >= 2)
    group = folds_by_target(codings.photo[shared], JACKKNIFE_GROUPS)
    for number in np.unique(group):
        part = take(codings, shared[group == number])
        photos, photo = np.unique(part.photo, return_inverse=True)
        yield replace(part, photo=photo), moments(part.values, photo, len(photos))
