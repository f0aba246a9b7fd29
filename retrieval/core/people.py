"""Whose photo each row of the matrix is, and which photo of a person a search shows."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from retrieval.core.filtering import passes_each
from retrieval.core.records import UNKNOWN_DATE, Filters, Photos, Query

_SIEVE = 1_000_003
_FEW_KEYS = 8


@dataclass(frozen=True)
class Coverage:
    """How much of a gallery a search can reach, counted in people."""

    people: int  # with a searchable photo
    uncoded: int  # of them, with no coding
    remaining: int  # coded, and passing every filter
    removed: dict[str, int]  # coded people that each filter would remove on its own


def shuffled(keys: NDArray[np.int64], seed: int) -> NDArray[np.uint64]:
    """A hash of each key and the seed (SplitMix64). Distinct keys get distinct hashes."""
    mixed = np.full(1, seed, dtype=np.uint64)
    for word in (np.uint64(0x9E3779B97F4A7C15), keys.astype(np.uint64)):
        mixed = mixed + word
        mixed = (mixed ^ (mixed >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ (mixed >> 27)) * np.uint64(0x94D049BB133111EB)
        mixed ^= mixed >> 31
    return mixed


def _rows_holding(column: NDArray[np.int64], keys: NDArray[np.int64]) -> NDArray[np.int64]:
    if len(keys) <= _FEW_KEYS:
        return np.flatnonzero(np.isin(column, keys, kind="sort"))
    # Sieving first spares `isin` from sorting the whole column.
    sieve = np.zeros(_SIEVE, dtype=np.bool_)
    sieve[keys % _SIEVE] = True
    rows = np.flatnonzero(sieve[column % _SIEVE])
    return rows[np.isin(column[rows], keys)]


class People:
    """Booking facts by row. The rows of one person are linked in a ring."""

    def __init__(self) -> None:
        self.rows = 0
        self._columns = {
            **vars(Photos.anonymous(0)),
            "coded": np.zeros(0, dtype=np.bool_),
            "next": np.zeros(0, dtype=np.int32),
            "head": np.zeros(0, dtype=np.int32),
            "luck": np.zeros(0, dtype=np.float32),
        }
        self._searchable_people = 0
        self._coded_people = 0
        self._expose()

    def _expose(self) -> None:
        used = {name: column[: self.rows] for name, column in self._columns.items()}
        self.photos = Photos(**{field.name: used[field.name] for field in fields(Photos)})
        # Searchable, and with at least one feature coded.
        self.coded: NDArray[np.bool_] = used["coded"]
        # The logarithm of a uniform draw that depends only on the photo's key.
        self.luck: NDArray[np.float32] = used["luck"]
        self._next: NDArray[np.int32] = used["next"]
        self._head: NDArray[np.int32] = used["head"]

    def reserve(self, rows: int) -> None:
        for name, column in self._columns.items():
            if len(column) < rows:
                self._columns[name] = np.zeros(rows, dtype=column.dtype)
                self._columns[name][: self.rows] = column[: self.rows]
        self._expose()

    def put(self, photos: Photos, coded: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Insert or replace photos by key, and return their rows."""
        by_key = np.argsort(photos.key)
        if (np.diff(photos.key[by_key]) == 0).any():
            raise ValueError("The same photo was given twice.")
        known = _rows_holding(self.photos.key, photos.key)
        rows = np.full(len(by_key), -1, dtype=np.int64)
        rows[by_key[np.searchsorted(photos.key[by_key], self.photos.key[known])]] = known
        added = np.arange(self.rows, self.rows + len(rows) - len(known))
        rows[rows < 0] = added

        persons = np.union1d(photos.person, self.photos.person[known])
        affected = _rows_holding(self.photos.person, persons)
        self._count(affected, -1)
        if self.rows + len(added) > len(self._columns["key"]):
            self.reserve((self.rows + len(added)) * 5 // 4)
        self.rows += len(added)
        self._expose()
        for name, values in vars(photos).items():
            self._columns[name][rows] = values
        self.coded[rows] = coded
        self.luck[rows] = np.log((shuffled(photos.key, 0) + 1.0) / 2.0**64)
        affected = np.concatenate([affected, added])
        self._link(affected)
        self._count(affected, +1)
        return rows

    def _count(self, rows: NDArray[np.int64], sign: int) -> None:
        heads = self._head[rows]
        self._searchable_people += sign * len(np.unique(heads[self.photos.searchable[rows]]))
        self._coded_people += sign * len(np.unique(heads[self.coded[rows]]))

    def _link(self, rows: NDArray[np.int64]) -> None:
        """Rebuild the rings, given every row of the people concerned."""
        rows = rows[np.argsort(self.photos.person[rows])]
        _, first, size = np.unique(self.photos.person[rows], return_index=True, return_counts=True)
        self._head[rows] = np.repeat(rows[first], size)
        self._next[rows] = np.roll(rows, -1)
        self._next[rows[first + size - 1]] = rows[first]

    def ranked(self, rows: NDArray[np.int64], query: Query) -> NDArray[np.int64]:
        """Those of the rows that the query would show: one at most for each person."""
        rows = rows[self.coded[rows]]
        if query.excluded:
            rows = rows[~np.isin(self.photos.person[rows], query.excluded)]
        passes = self._passes(rows, query.filters)
        shown = np.ones(len(rows), dtype=np.bool_)
        walking, other = np.arange(len(rows)), self._next[rows].astype(np.int64)
        while (onward := (other != rows[walking]) & shown[walking]).any():
            walking, other = walking[onward], other[onward]
            passes[walking] |= self._passes(other, query.filters)
            shown[walking] = ~self._displaces(other, rows[walking], query.incident)
            other = self._next[other].astype(np.int64)
        return rows[shown & passes]

    def _passes(self, rows: NDArray[np.int64], filters: Filters) -> NDArray[np.bool_]:
        passes = self.photos.searchable[rows]
        for each in passes_each(self.photos, rows, filters).values():
            passes &= each
        return passes

    def _displaces(
        self, other: NDArray[np.int64], rows: NDArray[np.int64], incident: int
    ) -> NDArray[np.bool_]:
        """Nearer the incident wins, then newer, then the higher key. Undated photos come last."""
        theirs, ours = (self.photos.taken[each].astype(np.int64) for each in (other, rows))
        lead = theirs - ours
        if incident != UNKNOWN_DATE:
            nearer = np.abs(ours - incident) - np.abs(theirs - incident)
            lead = np.where(nearer != 0, nearer, lead)
        lead = np.where(lead != 0, lead, self.photos.key[other] - self.photos.key[rows])
        return self.coded[other] & (lead > 0)

    def coverage(self, filters: Filters) -> Coverage:
        passes = passes_each(self.photos, slice(None), filters)
        remaining, removed = self._coded_people, {}
        if passes:
            coded = self._heads_of(self.coded)

            def staying(rows: NDArray[np.bool_]) -> int:
                return int(np.count_nonzero(coded & self._heads_of(rows & self.photos.searchable)))

            remaining = staying(np.logical_and.reduce(list(passes.values())))
            removed = {name: self._coded_people - staying(rows) for name, rows in passes.items()}
        return Coverage(
            people=self._searchable_people,
            uncoded=self._searchable_people - self._coded_people,
            remaining=remaining,
            removed=removed,
        )

    def _heads_of(self, rows: NDArray[np.bool_]) -> NDArray[np.bool_]:
        heads = np.zeros(self.rows, dtype=np.bool_)
        heads[self._head.take(np.flatnonzero(rows))] = True
        return heads
