"""How unevenly people use a scale. On a real one, 4 may mean nearly what 5 does."""

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Searches
from analytics.core.fitting.shrinkage import ratio, shrink
from mugshots.core.scale import BLANK, HIGHEST, LEVELS, LOWEST
from retrieval.core.matrix import tally
from retrieval.core.records import Codings

# Under half a point, so that the levels keep their order.
_FARTHEST = 0.45
# How many witnesses' answers the other features of a coding are worth.
_IMPLIED_WORTH = 1.5


def fit_spacing(
    sample: Codings, implied: NDArray[np.floating], searches: Searches
) -> NDArray[np.float64]:
    """How far each level lies off an even scale, going by all else that is known of the faces.

    `sample` holds one coding each of N photos in order of row, and `implied`, shape (N, F), what
    each one's other features say. The result has shape (F, 6), with 0 for BLANK.
    """
    looks = _looks(sample, implied, searches)
    count, total, squares = (
        tally(sample.values, weights)[:, LOWEST : HIGHEST + 1]
        for weights in (None, looks, looks**2)
    )

    def mean(sums: NDArray) -> NDArray[np.float64]:
        return ratio(sums.sum(axis=1, keepdims=True), count.sum(axis=1, keepdims=True))

    step = LEVELS - mean(count * LEVELS)
    slope = ratio(mean(total * step), mean(count * step**2)).clip(0)
    scatter = mean(squares) - mean(total) ** 2 - slope * mean(total * step)
    off = ratio(ratio(total, count) - mean(total), slope) - step
    # The line has used up two of the five levels' degrees of freedom.
    precision = count * slope**2 / np.maximum(scatter, 1e-4) * 5 / 3
    spacing = shrink(off.ravel(), precision.ravel(), np.zeros(off.size), spread=0.5)
    return np.pad(spacing.reshape(off.shape).clip(-_FARTHEST, _FARTHEST), ((0, 0), (LOWEST, 0)))


def _looks(sample: Codings, implied: NDArray[np.floating], searches: Searches) -> NDArray:
    """How far above the mean each face is on each feature, leaving out its coding. (N, F)."""
    searches = searches[np.isin(searches.target, sample.photo)]
    rows, given = np.searchsorted(sample.photo, searches.target), searches.answers != BLANK
    mean = ratio(searches.answers.sum(axis=0), given.sum(axis=0))
    said, heard = np.zeros((2, *implied.shape))
    np.add.at(said, rows, (searches.answers - mean) * given)
    np.add.at(heard, rows, given)
    return (said + _IMPLIED_WORTH * implied) / (heard + _IMPLIED_WORTH)
