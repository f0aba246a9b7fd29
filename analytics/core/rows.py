"""Picking rows of the evidence. Everything goes by row order, never by the value of a key."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence
from retrieval.core.records import Codings


def take(codings: Codings, rows: NDArray | slice) -> Codings:
    return Codings(codings.photo[rows], codings.rater[rows], codings.values[rows])


def of_photos(codings: Codings, photos: NDArray[np.int64]) -> Codings:
    """The codings of some distinct photos, with `photo` renumbered to index `photos`."""
    place = np.full(max(codings.photo.max(initial=0), photos.max(initial=0)) + 1, -1)
    place[photos] = np.arange(len(photos))
    kept = take(codings, place[codings.photo] >= 0)
    return Codings(place[kept.photo], kept.rater, kept.values)


def usable(evidence: Evidence) -> Evidence:
    """Without codings and searches that say nothing, or whose photo could not be ranked."""
    codings, searches = evidence.codings, evidence.searches
    codings = take(codings, evidence.photos.searchable[codings.photo] & codings.values.any(axis=1))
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
