"""Each rater's bias and reliability."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from analytics.core.evidence import Searches
from analytics.core.fitting.shrinkage import ratio, shrink
from analytics.core.rows import (
    first_and_last,
    fixed_sample,
    in_order_of_appearance,
    moments,
    second_codings,
    take,
)
from mugshots.core.scale import BLANK
from retrieval.core.encoding import Raters
from retrieval.core.records import UNKNOWN_RATER, Codings

# More than this no longer improve the few numbers that each rater gets from them.
_MOST_SECOND_CODINGS = 20_000


def fit_raters(codings: Codings, searches: Searches) -> Raters:
    """Bias is how far a rater's codings lie from everyone's, as far as others bear it out.

    A rater who was given unusual faces also lies far from the mean. Second codings and witnesses
    saw the same faces, so they tell the two apart.
    """
    keys = in_order_of_appearance(codings.rater[codings.rater != UNKNOWN_RATER])
    ones = np.ones((len(keys), codings.values.shape[1]))
    raters = Raters(keys, bias=0 * ones, weight=ones)
    if not len(keys):
        return raters
    raters = replace(raters, bias=_apparent_bias(raters, codings))
    coded, gap, both = _disagreements(raters, codings, searches)
    row = raters.rows(coded.rater)
    variance = ratio((gap**2).sum(axis=0), both.sum(axis=0))
    precision = ratio(both, variance)

    def by_rater(values: ArrayLike) -> NDArray:
        return np.bincount(row, values, len(keys) + 1)[:-1]

    # What is left of the gap along the bias is how much of that bias was not real.
    removed = np.vstack([raters.bias, np.zeros_like(variance)])[row]
    information = by_rater((precision * removed**2).sum(axis=1))
    left = ratio(by_rater((precision * removed * gap).sum(axis=1)), information)
    real = (1 + shrink(left, information, np.zeros(len(keys)), spread=0.4)).clip(0, 1)

    # One coding is one observation, since a careless moment spoils all of its features.
    noise = ratio((precision * gap**2).sum(axis=1), both.sum(axis=1))
    compared = by_rater(both.any(axis=1))
    scatter = max(float(noise.var()), 0.01) if len(noise) else 1.0
    excess = (
        shrink(ratio(by_rater(noise), compared), compared / scatter, ones[:, 0], spread=0.4) - 1
    )
    # The other party makes about half of a gap.
    weight = 1 / (1 + 2 * excess).clip(0.5, 10)
    return Raters(keys, bias=raters.bias * real[:, None], weight=ones * weight[:, None])


def _apparent_bias(raters: Raters, codings: Codings) -> NDArray[np.float64]:
    """Each rater's mean less the overall mean, shrunk by how few photos it rests on. (R, F)."""
    seen, total, squares = moments(codings.values, raters.rows(codings.rater), len(raters.keys) + 1)
    mean = ratio(total.sum(axis=0), seen.sum(axis=0))
    variance = ratio(squares.sum(axis=0), seen.sum(axis=0)) - mean**2
    lean = ratio(total - seen * mean, seen)[:-1]
    precision = ratio(seen, variance)[:-1]
    # A lean on every scale at once is known far better than the lean on any one.
    overall = shrink(
        ratio((lean * precision).sum(axis=1), precision.sum(axis=1)),
        precision.sum(axis=1) / 2,
        np.zeros(len(lean)),
        spread=0.4,
    )[:, None]
    rest = shrink((lean - overall).ravel(), precision.ravel(), np.zeros(lean.size), spread=0.6)
    return overall + rest.reshape(lean.shape)


def _disagreements(
    raters: Raters, codings: Codings, searches: Searches
) -> tuple[Codings, NDArray[np.float64], NDArray[np.bool_]]:
    """Codings, how far each lies above another view of the face, and where both saw a feature."""
    first, last = second_codings(codings)
    kept = fixed_sample(len(first), _MOST_SECOND_CODINGS)
    first, last = first[kept], last[kept]
    firsts, _ = first_and_last(codings)
    described = firsts[np.searchsorted(codings.photo[firsts], searches.target)]
    coded = take(codings, np.concatenate([first, last, described]))
    values, weight = raters.correct(coded)
    other, other_weight = raters.correct(take(codings, np.concatenate([last, first])))
    both = (weight > 0) & np.vstack([other_weight > 0, searches.answers != BLANK])
    gap = (values - np.vstack([other, searches.answers])).astype(np.float64) * both
    # Witnesses as a group lean too, and that is no rater's fault.
    witnessed = slice(len(other), None)
    gap[witnessed] -= ratio(gap[witnessed].sum(axis=0), both[witnessed].sum(axis=0))
    return coded, gap * both, both
