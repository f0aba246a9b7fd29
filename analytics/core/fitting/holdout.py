"""Descriptions of known targets and a gallery to find them in, for comparing models."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence, Searches
from analytics.core.rows import fixed_sample, in_order_of_appearance, of_photos, take_photos
from retrieval.core.gallery import Gallery
from retrieval.core.model import Model
from retrieval.core.records import Codings, Photos, Query
from retrieval.core.roster import Roster

# A holdout's gallery holds its targets and a fixed sample of at most this many people.
SAMPLE = 5_000


def gallery_of(
    model: Model,
    photos: Photos,
    codings: Codings,
    predicted: NDArray[np.uint8] | None = None,
    roster: Roster | None = None,
) -> Gallery:
    gallery = Gallery(model, roster)
    gallery.put(photos, codings, predicted)
    return gallery


def query_of(searches: Searches, row: int) -> Query:
    incident, said = int(searches.incident[row]), searches.said[row]
    return Query(searches.answers[row], searches.certain[row], incident, said=said)


@dataclass(frozen=True)
class Holdout:
    photos: Photos
    codings: Codings
    searches: Searches  # each has an answer, and a target that is coded and searchable
    predicted: NDArray[np.uint8] | None

    @classmethod
    def sampled(cls, evidence: Evidence) -> "Holdout":
        """The evidence's searches in a sample of its gallery, with photos keyed by row."""
        person, searches = evidence.photos.person, evidence.searches
        people = in_order_of_appearance(person[np.unique(evidence.codings.photo)])
        sample = np.concatenate(
            [people[fixed_sample(len(people), SAMPLE)], person[searches.target]]
        )
        rows = np.flatnonzero(np.isin(person, sample))
        return cls(
            photos=replace(take_photos(evidence.photos, rows), key=rows),
            codings=of_photos(evidence.codings, rows),
            searches=replace(searches, target=np.searchsorted(rows, searches.target)),
            predicted=None if evidence.predicted is None else evidence.predicted[rows],
        )

    @property
    def people(self) -> NDArray[np.int64]:
        """Each search's target person, shape (S,)."""
        return self.photos.person[self.searches.target]

    def ranks(self, model: Model, rows: NDArray[np.int64]) -> NDArray[np.float64]:
        """The target's rank in each of those searches, by the very code that serves witnesses."""
        if not len(rows):
            return np.zeros(0)
        # Not every model ranks uncoded photos, so neither may have them as rivals.
        coded = np.isin(np.arange(len(self.photos.key)), self.codings.photo)
        predicted = None if self.predicted is None else self.predicted * coded[:, None]
        gallery, people = gallery_of(model, self.photos, self.codings, predicted), self.people
        ranks = [gallery.rank_of(query_of(self.searches, row), people[row]) for row in rows]
        return np.array(ranks, dtype=np.float64)
