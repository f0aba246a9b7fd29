"""A department's photos in memory, ranked against a witness's description."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, LOWEST
from retrieval.core.interview import Suggestion
from retrieval.core.matrix import CODES, Matrix, from_code
from retrieval.core.model import Model
from retrieval.core.people import Coverage, People, shuffled
from retrieval.core.records import Codings, Filters, Photos, Query
from retrieval.core.scan import scan


@dataclass(frozen=True)
class Ranking:
    """Keys of the best people, best first, and of the photo to show for each."""

    people: NDArray[np.int64]
    photos: NDArray[np.int64]


@dataclass(frozen=True)
class Contribution:
    """What one answer cost one photo. Below `typical_cost`, it moved the photo up."""

    feature: int
    answer: int
    expected: float | None  # on the 1 to 5 scale; None where no coder could see the feature
    cost: float
    typical_cost: float


class Gallery:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._matrix = Matrix(model.features)
        self._people = People()

    def reserve(self, photos: int) -> None:
        self._people.reserve(photos)

    def put(self, photos: Photos, codings: Codings) -> None:
        codes = self.model.encode(codings, len(photos.key)) * photos.searchable
        self._matrix.write(self._people.put(photos, codes.any(axis=0)), codes)

    def _terms(self, query):
        features = np.flatnonzero(query.answers)
        curves = self.model.curves[features, query.answers[features] - LOWEST]
        table = np.minimum((np.arange(CODES) - curves[:, :1]) ** 2 * curves[:, 1:2], curves[:, 2:])
        table[:, BLANK] = np.rint((table * self._matrix.shares(features)).sum(axis=1))
        return features, np.column_stack([curves, table[:, BLANK]]).astype(np.float32), table

    def _costs(self, query: Query) -> NDArray[np.float32]:
        if not query.answers.any():
            raise ValueError("A search needs at least one answer.")
        return scan(self._matrix, self._people.rows, *self._terms(query)[:2])

    def search(self, query: Query, count: int) -> Ranking:
        costs = self._costs(query)
        photos = self._people.photos
        rows = self._people.ranked(np.arange(len(costs)), query)
        rows = rows[np.lexsort((shuffled(photos.person[rows], query.seed), costs[rows]))[:count]]
        return Ranking(people=photos.person[rows], photos=photos.key[rows])

    def rank_of(self, query: Query, person: int) -> float | None:
        costs = self._costs(query)
        own = self._people.ranked(np.flatnonzero(self._people.photos.person == person), query)
        if not len(own):
            return None
        rivals = costs[self._people.ranked(np.flatnonzero(costs <= costs[own]), query)]
        return (np.count_nonzero(rivals < costs[own]) + len(rivals) + 1) / 2

    def coverage(self, filters: Filters) -> Coverage:
        return self._people.coverage(filters)

    def explain(self, query: Query, photo: int) -> list[Contribution]:
        features, _, table = self._terms(query)
        codes = self._matrix.read(np.flatnonzero(self._people.photos.key == photo))[features, 0]
        return [
            Contribution(
                int(f),
                int(query.answers[f]),
                float(from_code(c)) if c else None,
                float(t[c] * self.model.unit),
                float(t[BLANK] * self.model.unit),
            )
            for f, c, t in zip(features, codes, table, strict=True)
        ]

    def next_question(self, query: Query, open_features: NDArray[np.bool_]) -> Suggestion | None:
        features = np.flatnonzero(open_features & (query.answers == BLANK))
        return Suggestion(int(features[0]), 0.1, False) if len(features) else None
