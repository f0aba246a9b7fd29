"""A department's photos in memory, ranked against a witness's description."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, HIGHEST
from retrieval.core import interview, particulars
from retrieval.core.costs import Costs
from retrieval.core.interview import Interviewer, Outlook
from retrieval.core.matrix import CODES, TILE, CodeMatrix
from retrieval.core.model import Model
from retrieval.core.norms import Norms
from retrieval.core.particulars import Clue
from retrieval.core.people import People, PeopleCounts, shuffled
from retrieval.core.records import Codings, Filters, Photos, Query
from retrieval.core.roster import Roster
from retrieval.core.scan import Lookups
from retrieval.core.scoring import Contribution, Scoring, scan_terms

# Photos checked at first for each person wanted, since filters and other photos remove some.
_SPARE = 5


@dataclass(frozen=True)
class Ranking:
    """Keys of the best people, best first, and of the photo to show for each."""

    people: NDArray[np.int64]
    photos: NDArray[np.int64]
    norms: Norms | None = None


class Gallery:
    """Ranks people by the one photo of each that would be shown. Not safe across threads.

    With a `roster`, the bookings' facts are evidence and everyone is ranked. Without one, as in
    the paper, only those are of whom the model has something to say.
    """

    def __init__(self, model: Model, roster: Roster | None = None) -> None:
        self.model, self.roster = model, roster
        self._particulars = CodeMatrix(particulars.COLUMNS)
        self._matrix = CodeMatrix(model.features)
        self._people = People()
        self._terms = scan_terms(model, self._matrix)
        # Kept from search to search, because fresh memory takes longer to map than to fill.
        self._scratch = np.zeros(0, dtype=np.float32)
        # Rows that are ranked on predictions alone. Empty unless the model weighs them.
        self._uncoded = np.zeros(0, dtype=np.bool_)

    def reserve(self, photos: int) -> None:
        self._people.reserve(photos)

    def put(
        self, photos: Photos, codings: Codings, predicted: NDArray[np.uint8] | None = None
    ) -> None:
        """Insert or replace photos by key, each with all of its current codings.

        `predicted` holds the photo model's codes, shape (P, F). Not every model reads it.
        """
        count = len(photos.key)
        if codings.values.shape != (len(codings.photo), self.model.features):
            raise ValueError(
                f"A coding needs one value for each of {self.model.features} features."
            )
        if codings.values.max(initial=BLANK) > HIGHEST:
            raise ValueError(f"A coded value cannot be above {HIGHEST}.")
        if ((codings.photo < 0) | (codings.photo >= count)).any():
            raise ValueError("A coding belongs to none of the photos given.")
        codes = self.model.encode(codings, count, predicted)
        seen = codes.any(axis=1)
        if self.roster:
            self.roster.fold(codes, photos, codings)
        codes[~photos.searchable] = BLANK
        rows, related = self._people.put(photos, photos.searchable & (seen | bool(self.roster)))
        _write(self._matrix, rows, codes)
        if self.roster:
            _write(self._particulars, related, self._people.particulars(related))
        self._terms = scan_terms(self.model, self._matrix)
        if self.model.predictions:
            self._uncoded = np.pad(self._uncoded, (0, len(self._people.key) - len(self._uncoded)))
            self._uncoded[rows] = seen
            self._uncoded[rows[codings.photo[codings.values.any(axis=1)]]] = False
        if len(self._scratch) != len(self._people.key):
            self._scratch = np.empty(len(self._people.key), dtype=np.float32)

    def forget(self, keys: Collection[int]) -> None:
        """Blank the codes and facts of the photos with these keys. Other keys are ignored."""
        held = self._people.key[np.isin(self._people.key, list(keys))]
        nothing, count = np.zeros(0, dtype=np.int64), len(held)
        blanks = replace(
            Photos.anonymous(count), key=held, person=held, searchable=np.zeros(count, np.bool_)
        )
        self.put(blanks, Codings(nothing, nothing, np.zeros((0, self.model.features), np.uint8)))

    def search(self, query: Query, count: int) -> Ranking:
        """The best `count` people. Ties break by a hash of the query's seed and the person."""
        if count < 0:
            raise ValueError("The number of people wanted cannot be negative.")
        costs, norms = self._costs(self._checked(query))
        rows = self._best(costs, query, count)
        return Ranking(self._people.person[rows], self._people.key[rows], norms)

    def order(self, query: Query, people: Collection[int]) -> NDArray[np.int64]:
        """The keys of those of these people whom the query ranks, best first."""
        costs, _ = self._costs(self._checked(query))
        rows = self._reached(query, people)
        return self._people.person[rows[np.argsort(costs.values[rows], kind="stable")]]

    def newest(self, query: Query, count: int) -> Ranking:
        """Without regard to the answers: the latest bookings first, and undated ones last."""
        np.negative(self._people.booked, out=self._scratch, dtype=np.float32)
        rows = self._best(Costs.of(self._scratch), query, count)
        return Ranking(self._people.person[rows], self._people.key[rows])

    def rank_of(self, query: Query, person: int) -> float | None:
        """The person's middle rank among ties, from 1, or None if the query does not rank them."""
        (costs, _), people = self._costs(self._checked(query)), self._people
        own = costs.values[people.ranked(np.flatnonzero(people.person == person), query)]
        if not len(own):
            return None
        rivals = costs.values[people.ranked(costs.rows_up_to(own[0]), query)]
        return (int(np.count_nonzero(rivals < own)) + len(rivals) + 1) / 2

    def coverage(self, filters: Filters) -> PeopleCounts:
        return self._people.coverage(filters)

    def count_reached(self, query: Query, people: Collection[int]) -> int:
        """How many of these people the query would rank, if it excluded no one."""
        return len(self._reached(replace(query, excluded=()), people)) if people else 0

    def _reached(self, query: Query, people: Collection[int]) -> NDArray[np.int64]:
        rows = np.flatnonzero(np.isin(self._people.person, list(people)))
        return self._people.ranked(rows, query)

    def explain(self, query: Query, photo: int, norms: Norms | None = None) -> list[Contribution]:
        """What each answer cost the photo. With `explain_clues`, they add up to its total.

        With an earlier search's `norms`, they are the costs in the gallery of that search.
        """
        rows = self._rows_of(photo)
        scoring = Scoring(self.model, self._terms, query, norms)
        uncoded = bool(self.model.predictions and self._uncoded[rows[0]])
        return scoring.itemise(self._matrix.read(rows)[0], uncoded)

    def explain_clues(
        self, query: Query, photo: int, norms: Norms | None = None
    ) -> list[tuple[Clue, float]]:
        """Each clue, and how much less than the mean it cost the photo, in the model's units."""
        clues = self._clues(query)
        if not clues:
            return []
        if norms and norms.clues:
            then = zip(clues, norms.clues, strict=True)
            clues = [replace(clue, worth=worth, typical=mean) for clue, (worth, mean) in then]
        codes = self._particulars.read(self._rows_of(photo))[0]
        return [
            (clue, float(clue.typical - clue.costs[codes[clue.column]]) / self.model.nats)
            for clue in clues
        ]

    def _rows_of(self, photo: int) -> NDArray[np.int64]:
        rows = np.flatnonzero(self._people.key == photo)
        if not len(rows):
            raise ValueError("That photo is not in the gallery.")
        return rows

    def outlook(self, query: Query) -> Outlook:
        """What each question would tell about the people who are still likely."""
        surprise = self._costs(query)[0].values
        surprise *= self.model.unit * self.model.nats * interview.CAUTION
        priority = surprise + self._people.luck
        rows = self._best(Costs.of(priority), query, interview.PANEL + 1)
        panel, missed = rows[: interview.PANEL], priority[rows[interview.PANEL :]]
        codes, people = self._matrix.read(panel), self.coverage(query.filters).remaining
        return self._interviewer.outlook(codes, surprise[panel], missed.min(initial=np.inf), people)

    @cached_property
    def _interviewer(self) -> Interviewer:
        return Interviewer(self.model)

    def _checked(self, query: Query) -> Query:
        if not (query.answers.any() or self.roster):
            raise ValueError("A search needs at least one answer.")
        return query

    def _clues(self, query: Query) -> list[Clue]:
        if not self.roster:
            return []
        # Every searchable photo has a code in the last column.
        coded = self._matrix.visible / max(self._particulars.visible[-1], 1)
        return particulars.clues(self.roster, query, self._particulars.shares, coded)

    def _costs(self, query: Query) -> tuple[Costs, Norms]:
        scoring = Scoring(self.model, self._terms, query)
        lookups, norms = Lookups(), scoring.norms
        if self.roster:
            clues = self._clues(query)
            nats = np.reshape([clue.costs for clue in clues], (-1, CODES))
            # Whole steps, like the answers', so that ties are exact.
            tables = np.rint(nats / (self.model.nats * self.model.unit)).astype(np.float32)
            columns = np.array([clue.column for clue in clues], dtype=np.int64)
            lookups = Lookups(self._particulars, columns, tables)
            norms = replace(
                norms,
                clues=tuple((clue.worth, clue.typical) for clue in clues),
                features=self.model.features,
                roster_fit=self.roster.fit,
            )
        return scoring.costs(self._matrix, self._uncoded, lookups, self._scratch), norms

    def _best(self, costs: Costs, query: Query, count: int) -> NDArray[np.int64]:
        """The rows of the `count` cheapest people, in order.

        Filters and the choice of photo are worked out only for photos below a threshold, which
        rises until enough people pass. A bad guess costs time, never exactness.
        """
        place = _SPARE * count
        while True:
            threshold = costs.bound(place)
            rows = self._people.ranked(costs.rows_up_to(threshold), query)
            if len(rows) >= count or threshold == np.inf:
                break
            place *= 2 * (count // (len(rows) + 1) + 1)
        lots = shuffled(self._people.person[rows], query.seed)
        return rows[np.lexsort((lots, costs.values[rows]))[:count]]


def _write(matrix: CodeMatrix, rows: NDArray[np.int64], codes: NDArray[np.uint8]) -> None:
    for start in range(0, len(rows), TILE):
        matrix.write(rows[start : start + TILE], codes[start : start + TILE])


def warm_up() -> None:
    """Compile every kernel, or load it from Numba's cache, so that no witness waits for that."""
    first, one = np.zeros(1, dtype=np.int64), np.ones((1, 1), dtype=np.uint8)
    gallery = Gallery(Model.euclidean(1))
    gallery.put(Photos.anonymous(1), Codings(first, first, one))
    gallery.search(Query(one[0]), 1)
    gallery.newest(Query(one[0]), 1)
    gallery.coverage(Filters(marks=(1,)))
