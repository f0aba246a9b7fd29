"""The paper's Euclidean ranks on any subset of the features, for many searches at once.

Costs are whole numbers in the live ranker's units, so ties are exact and ranks equal its own.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analytics.core.coded_gallery import CodedGallery
from analytics.core.evidence import Searches
from analytics.core.information import SYMBOLS
from analytics.core.rows import fixed_sample
from mugshots.core.scale import BLANK, LEVELS, LOWEST
from retrieval.core.matrix import CODES, to_code

# Rivals and searches compared at a time: 2 MB of costs, which stay in the cache.
_RIVAL_BLOCK = 2048
_SEARCH_BLOCK = 256


class SubsetRanker:
    """Ranks each target's photo against the latest photo of every other person.

    With `rivals` set, a fixed sample of that many people stands in for a larger gallery and
    ranks are scaled up to its size, which leaves their mean unbiased.
    """

    def __init__(self, gallery: CodedGallery, rivals: int | None = None) -> None:
        self.gallery = gallery
        self._cost = np.zeros((gallery.features, SYMBOLS, CODES), dtype=np.float32)
        squares = (np.arange(CODES) - to_code(np.array(LEVELS, dtype=np.float64))[:, None]) ** 2
        for feature, cost in enumerate(self._cost):
            tally = np.bincount(gallery.codes[:, feature], minlength=CODES)
            tally[BLANK] = 0
            cost[LOWEST:] = squares
            cost[LOWEST:, BLANK] = np.rint(squares @ tally / max(tally.sum(), 1))
        latest_first = np.argsort(gallery.taken, kind="stable")[::-1]
        _, first = np.unique(gallery.person[latest_first], return_index=True)
        self.people = len(first)
        self.rivals = np.sort(latest_first[first])[fixed_sample(self.people, rivals or self.people)]

    def costs(self, answers: NDArray[np.uint8], rows: NDArray[np.int64]) -> NDArray[np.float32]:
        """What each answer costs each gallery row, by feature.

        `answers` has shape (..., F), and `rows` broadcasts against all but its last axis.
        """
        start = (np.arange(self.gallery.features) * SYMBOLS + answers) * CODES
        return self._cost.take(start + self.gallery.codes[rows])

    def ranks(self, searches: Searches, features: Sequence[int]) -> NDArray[np.float64]:
        """Each target's middle rank among ties on these features alone, shape (S,).

        Every target must be in the gallery (see `CodedGallery.holding`).
        """
        columns = np.array(features, dtype=np.int64)
        target = self.gallery.row_of_photo[searches.target]
        own = self.costs(searches.answers, target)[:, columns].sum(axis=1, keepdims=True)
        said = searches.answers[:, columns, None] == np.array(LEVELS)
        said = said.reshape(len(searches), len(columns) * len(LEVELS)).astype(np.float32)
        # A rival who is ahead counts 2, and one who is tied counts 1.
        halves, met = np.zeros(len(searches)), np.zeros(len(searches))
        for start in range(0, len(self.rivals), _RIVAL_BLOCK):
            rows = self.rivals[start : start + _RIVAL_BLOCK]
            table = self._cost[columns, LOWEST:]
            table = np.take_along_axis(
                table, self.gallery.codes[rows][:, columns].T[:, None], axis=2
            )
            table = table.reshape(said.shape[1], len(rows))
            place = _places(self.gallery.person[target], self.gallery.person[rows])
            met += len(rows) - (place >= 0)
            for first in range(0, len(searches), _SEARCH_BLOCK):
                block = slice(first, first + _SEARCH_BLOCK)
                cost = said[block] @ table
                among = np.flatnonzero(place[block] >= 0)
                cost[among, place[block][among]] = np.inf
                halves[block] += count_halves(cost, own[block], axis=1)
        return np.asarray(1 + halves * (self.people - 1) / np.maximum(2 * met, 1))


def count_halves(
    cost: NDArray[np.float32], own: NDArray[np.float32] | float, *, axis: int
) -> NDArray[np.int32]:
    """Twice the number of costs below `own` along an axis, plus the number equal to it."""
    points = (cost < own).view(np.uint8) + (cost <= own).view(np.uint8)
    return np.asarray(points.sum(axis=axis, dtype=np.int32))


def _places(wanted: NDArray[np.int64], people: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where each wanted person is among distinct `people`, or -1."""
    order = np.argsort(people)
    found = order[np.searchsorted(people, wanted, sorter=order).clip(max=len(people) - 1)]
    return np.where(people[found] == wanted, found, -1)
