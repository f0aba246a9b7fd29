"""Picking and adding up rows of the evidence.

Everything goes by row order, never by the value of a key.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from analytics.core.evidence import Evidence
from mugshots.core.scale import BLANK
from retrieval.core.records import Codings, Photos

# Rows worked on at a time, which bounds the temporaries of a million codings.
BLOCK = 20_000


def take(codings: Codings, rows: NDArray | slice) -> Codings:
    return Codings(codings.photo[rows], codings.rater[rows], codings.values[rows])


def take_photos(photos: Photos, rows: NDArray[np.int64]) -> Photos:
    return Photos(**{name: column[rows] for name, column in vars(photos).items()})


def of_photos(codings: Codings, photos: NDArray[np.int64]) -> Codings:
    """The codings of some distinct photos, with `photo` renumbered to index `photos`."""
    place = np.full(max(codings.photo.max(initial=0), photos.max(initial=0)) + 1, -1)
    place[photos] = np.arange(len(photos))
    kept = take(codings, place[codings.photo] >= 0)
    return Codings(place[kept.photo], kept.rater, kept.values)


def usable_codings(evidence: Evidence) -> NDArray[np.bool_]:
    """Which codings say something of a searchable photo, shape (C,)."""
    codings = evidence.codings
    return np.asarray(evidence.photos.searchable[codings.photo] & codings.values.any(axis=1))


def usable(evidence: Evidence) -> Evidence:
    """Without codings and searches that say nothing, or whose photo could not be ranked."""
    codings, searches = take(evidence.codings, usable_codings(evidence)), evidence.searches
    searches = searches[np.isin(searches.target, codings.photo) & searches.answers.any(axis=1)]
    return replace(evidence, codings=codings, searches=searches)


def first_and_last(codings: Codings) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each coded photo, in order of row, the rows of its first and its last coding."""
    _, first = np.unique(codings.photo, return_index=True)
    _, from_end = np.unique(codings.photo[::-1], return_index=True)
    return first, len(codings.photo) - 1 - from_end


def second_codings(codings: Codings) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """`first_and_last`, for the photos that have more than one coding."""
    first, last = first_and_last(codings)
    return first[first != last], last[first != last]


def in_order_of_appearance(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return keys[np.sort(np.unique(keys, return_index=True)[1])]


def renumbered(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """The keys as 0, 1, 2... in order of first appearance."""
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[group]


def fixed_sample(count: int, limit: int) -> NDArray[np.int64]:
    """All of range(count), or `limit` of them in order, the same on every call."""
    if count <= limit:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, limit, replace=False))


def moments(
    values: NDArray[np.uint8], group: NDArray[np.int64], groups: int
) -> NDArray[np.float64]:
    """Count, sum and sum of squares of the visible values in each group.

    `values` has shape (C, F), `group` (C,) and the result (3, groups, F).
    """
    found = np.zeros((3, groups, values.shape[1]))
    for start in range(0, len(group), BLOCK):
        block, rows = values[start : start + BLOCK], group[start : start + BLOCK]
        summing = sparse.csr_array(
            (np.ones(len(rows), dtype=np.int32), (rows, np.arange(len(rows)))),
            shape=(groups, len(rows)),
        )
        for sums, terms in zip(found, (block != BLANK, block, block**2), strict=True):
            sums += summing @ terms
    return found
