"""Each rater's bias."""

import numpy as np
from numpy.typing import NDArray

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
from retrieval.core.encoding import RaterBias
from retrieval.core.records import UNKNOWN_RATER, Codings

# More than this no longer improve the few numbers that each rater gets from them.
_MOST_SECOND_CODINGS = 20_000
# Prior standard deviations, in scale points: of a rater's bias on all scales, and on any one.
_OVERALL_SPREAD = 0.4
_SCALE_SPREAD = 0.6
# The prior standard deviation of the share of an apparent bias that is real, about 1.
_REAL_SHARE_SPREAD = 0.4
# Features are correlated, so F of them say about as much as F / 2 independent ones.
_DESIGN_EFFECT = 2


def fit_raters(codings: Codings, searches: Searches) -> RaterBias:
    """Bias is how far a rater's codings lie from everyone's, as far as others bear it out.

    A rater who was given unusual faces also lies far from the mean. Second codings and witnesses
    saw the same faces, so they tell the two apart: with the apparent bias b taken out, the gap to
    another view of the face is regressed on b. A slope of 0 says that all of b was real, and one
    of -1 that none was.
    """
    keys = in_order_of_appearance(codings.rater[codings.rater != UNKNOWN_RATER])
    unbiased = RaterBias(keys, np.zeros((len(keys), codings.values.shape[1])))
    if not len(keys):
        return unbiased
    apparent = RaterBias(keys, _apparent_bias(unbiased, codings))
    coded, gap, both = _disagreements(apparent, codings, searches)
    precision = ratio(both, ratio((gap**2).sum(axis=0), both.sum(axis=0)))
    row, removed = apparent.rows(coded.rater), apparent.of(coded)
    squares, products = np.zeros((2, len(keys) + 1))
    np.add.at(squares, row, (precision * removed**2).sum(axis=1))
    np.add.at(products, row, (precision * removed * gap).sum(axis=1))
    # The last row is that of the unknown raters.
    squares, products = squares[:-1], products[:-1]
    slope = shrink(ratio(products, squares), squares, np.zeros(len(keys)), _REAL_SHARE_SPREAD)
    return RaterBias(keys, apparent.bias * (1 + slope).clip(0, 1)[:, None])


def _apparent_bias(raters: RaterBias, codings: Codings) -> NDArray[np.float64]:
    """Each rater's mean less the overall mean, shrunk by how few photos it rests on. (R, F)."""
    seen, total, squares = moments(codings.values, raters.rows(codings.rater), len(raters.keys) + 1)
    mean = ratio(total.sum(axis=0), seen.sum(axis=0))
    variance = ratio(squares.sum(axis=0), seen.sum(axis=0)) - mean**2
    lean = ratio(total - seen * mean, seen)[:-1]
    precision = ratio(seen, variance)[:-1]
    # A lean on every scale at once is known far better than the lean on any one.
    overall = shrink(
        ratio((lean * precision).sum(axis=1), precision.sum(axis=1)),
        precision.sum(axis=1) / _DESIGN_EFFECT,
        np.zeros(len(lean)),
        _OVERALL_SPREAD,
    )[:, None]
    rest = shrink((lean - overall).ravel(), precision.ravel(), np.zeros(lean.size), _SCALE_SPREAD)
    return overall + rest.reshape(lean.shape)


def _disagreements(
    raters: RaterBias, codings: Codings, searches: Searches
) -> tuple[Codings, NDArray[np.float64], NDArray[np.bool_]]:
    """Codings, how far each lies above another view of the face, and where both saw a feature."""
    first, last = second_codings(codings)
    kept = fixed_sample(len(first), _MOST_SECOND_CODINGS)
    first, last = first[kept], last[kept]
    firsts, _ = first_and_last(codings)
    described = firsts[np.searchsorted(codings.photo[firsts], searches.target)]
    coded = take(codings, np.concatenate([first, last, described]))
    values, seen = raters.correct(coded)
    other, other_seen = raters.correct(take(codings, np.concatenate([last, first])))
    both = seen & np.vstack([other_seen, searches.answers != BLANK])
    gap = (values - np.vstack([other, searches.answers])).astype(np.float64) * both
    # Witnesses as a group lean too, and that is no rater's fault.
    witnessed = slice(len(other), None)
    gap[witnessed] -= ratio(gap[witnessed].sum(axis=0), both[witnessed].sum(axis=0))
    return coded, gap * both, both
