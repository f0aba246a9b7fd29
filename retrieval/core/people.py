"""Whose photo each row of the matrix is, and which photo of a person a search shows."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from retrieval.core import eligibility, particulars
from retrieval.core.records import Filters, Photos, Query

# A prime, so that regularly spaced keys spread over the whole sieve.
_SIEVE = 1_000_003
# Up to this many keys, comparing with each is faster than a sieve.
_FEW_KEYS = 8
# Sets of filters whose counts are remembered.
_COUNTS_KEPT = 1000
_FACT_NAMES = eligibility.FACTS.names or ()


@dataclass(frozen=True)
class PeopleCounts:
    """How much of a gallery a search can reach, counted in people."""

    people: int  # with a searchable photo
    uncoded: int  # of them, left out for want of a coding. With a roster, no one is.
    remaining: int  # the others who pass every filter
    removed: dict[str, int]  # how many of those others that each filter would remove on its own


def shuffled(keys: NDArray[np.int64], seed: int) -> NDArray[np.uint64]:
    """A hash of each key and the seed (SplitMix64). Distinct keys get distinct hashes."""
    mixed = (keys.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15) ^ np.uint64(seed)
    mixed = (mixed ^ (mixed >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> 27)) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> 31)


def _rows_holding(column: NDArray[np.int64], keys: NDArray[np.int64]) -> NDArray[np.int64]:
    if len(keys) <= _FEW_KEYS:
        return np.flatnonzero(np.isin(column, keys, kind="sort"))
    # Sieving first spares `isin` from sorting the whole column.
    sieve = np.zeros(_SIEVE, dtype=np.bool_)
    sieve[keys % _SIEVE] = True
    rows = np.flatnonzero(sieve[column % _SIEVE])
    return rows[np.isin(column[rows], keys)]


def _distinct(values: NDArray[np.int32]) -> int:
    return int(np.count_nonzero(np.diff(np.sort(values), prepend=-1)))


class People:
    """Each row's photo key, person key and booking facts, as arrays of one length."""

    def __init__(self) -> None:
        kinds = np.int64, np.int64, eligibility.FACTS, np.float32, np.uint32
        self._room = [np.zeros(0, kind) for kind in kinds]
        self._searchable_people = self._ranked_people = 0
        self._counted: dict[Filters, PeopleCounts] = {}
        self._resize(0)

    def _resize(self, rows: int) -> None:
        # `luck` is the logarithm of a uniform draw that depends only on the photo's key.
        columns = (column[:rows] for column in self._room)
        self.key, self.person, self._facts, self.luck, self._placed_marks = columns

    @property
    def booked(self) -> NDArray[np.int32]:
        return self._facts["booked"]

    def reserve(self, rows: int) -> None:
        used = len(self.key)
        for index, column in enumerate(self._room):
            if len(column) < rows:
                self._room[index] = np.zeros(rows, dtype=column.dtype)
                self._room[index][:used] = column[:used]
                self._resize(used)

    def put(
        self, photos: Photos, ranked: NDArray[np.bool_]
    ) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Insert or replace photos by key. Returns their rows, and all those of their people."""
        by_key = np.argsort(photos.key)
        if (np.diff(photos.key[by_key]) == 0).any():
            raise ValueError("The same photo was given twice.")
        self._counted.clear()
        known = _rows_holding(self.key, photos.key)
        rows = np.full(len(by_key), -1, dtype=np.int64)
        rows[by_key[np.searchsorted(photos.key[by_key], self.key[known])]] = known
        size = len(self.key) + len(rows) - len(known)
        rows[rows < 0] = added = np.arange(len(self.key), size)

        affected = _rows_holding(self.person, np.concatenate([photos.person, self.person[known]]))
        self._count(affected, -1)
        if size > len(self._room[0]):
            self.reserve(size + size // 8)
        self._resize(size)
        self.key[rows], self.person[rows] = photos.key, photos.person
        self.luck[rows] = np.log((shuffled(photos.key, 0) + 1.0) / 2.0**64)
        self._placed_marks[rows] = photos.placed_marks
        for name, values in {**vars(photos), "ranked": ranked}.items():
            if name in _FACT_NAMES:
                self._facts[name][rows] = values
        affected = np.concatenate([affected, added])
        self._link(affected)
        self._count(affected, +1)
        return rows, affected

    def particulars(self, rows: NDArray[np.int64]) -> NDArray[np.uint8]:
        """Given every row of the people concerned."""
        facts = self._facts[rows]
        named = {name: facts[name] for name in _FACT_NAMES}
        return particulars.columns(named, self._placed_marks[rows], self.person[rows])

    def _count(self, rows: NDArray[np.int64], sign: int) -> None:
        facts = self._facts[rows]
        self._searchable_people += sign * _distinct(facts["head"][facts["searchable"]])
        self._ranked_people += sign * _distinct(facts["head"][facts["ranked"]])

    def _link(self, rows: NDArray[np.int64]) -> None:
        """Rebuild the rings, given every row of the people concerned."""
        rows = rows[np.argsort(self.person[rows])]
        _, first, size = np.unique(self.person[rows], return_index=True, return_counts=True)
        self._facts["head"][rows] = np.repeat(rows[first], size)
        self._facts["next"][rows] = np.roll(rows, -1)
        self._facts["next"][rows[first + size - 1]] = rows[first]

    def ranked(self, rows: NDArray[np.int64], query: Query) -> NDArray[np.int64]:
        """Those of the rows that the query would show: one at most for each person."""
        limits = eligibility.limits_of(query.filters)
        rows = eligibility.shown_among(rows, self._facts, self.key, limits, int(query.incident))
        return rows[~np.isin(self.person[rows], query.excluded)] if query.excluded else rows

    def coverage(self, filters: Filters) -> PeopleCounts:
        """Kept until the next change, since a search repeats the count made for its filters."""
        if len(self._counted) > _COUNTS_KEPT:
            self._counted.clear()
        if filters not in self._counted:
            self._counted[filters] = self._coverage(filters)
        return self._counted[filters]

    def _coverage(self, filters: Filters) -> PeopleCounts:
        reached = self._ranked_people
        remaining, removed = reached, {}
        if filters != Filters():
            limits = eligibility.limits_of(filters)
            bits = eligibility.passes_by_person(self._facts, limits)

            def passing(bit: int) -> int:
                wanted = bit | eligibility.COUNTED
                return int(np.count_nonzero(bits & wanted == wanted))

            remaining = passing(eligibility.PASSES_ALL)
            removed = {
                name: reached - passing(1 << place)
                for place, name in enumerate(eligibility.FILTER_NAMES)
                if getattr(filters, name) != getattr(Filters(), name)
            }
        return PeopleCounts(
            people=self._searchable_people,
            uncoded=self._searchable_people - reached,
            remaining=remaining,
            removed=removed,
        )
