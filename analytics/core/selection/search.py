"""The paper's methods that search for a set by its mean rank on training searches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Searches
from analytics.core.selection.model import DEFAULT_K, Rules
from analytics.core.selection.ranks import SubsetRanker, count_halves

RANDOM_SETS = 100
# 144 MB of margins: enough for every rival of 400 searches among 1,000 photos on 90 features.
_MOST_MARGINS = 36_000_000
_BLOCK = 2048


@dataclass(frozen=True)
class RivalPairs:
    """Pairs of a search's target and one rival.

    Mean rank rises in step with the number of pairs that targets lose, a tie counting half,
    and a set's margin is the sum of its features' margins. So trying every feature in one place
    of a set takes a single pass, over only the pairs that one feature could still turn.
    """

    search: NDArray[np.int64]  # (C,)
    margin: NDArray[np.float32]  # (C, F) the rival's cost less the target's
    worst: NDArray[np.float32]  # (C,) the smallest margin on any feature

    @classmethod
    def of(cls, ranker: SubsetRanker, searches: Searches) -> "RivalPairs":
        """Every rival for every search or, where those are too many, a seeded draw for each."""
        gallery, rng = ranker.gallery, np.random.default_rng(0)
        each = max(_MOST_MARGINS // max(len(searches) * gallery.features, 1), 1)
        each = min(each, len(ranker.rivals))
        margin = np.zeros((len(searches), each, gallery.features), dtype=np.float32)
        for index, target in enumerate(gallery.row_of_photo[searches.target]):
            rows = rng.choice(ranker.rivals, each, replace=False)
            # Against their own person a target always ties, which favours no set.
            rows[gallery.person[rows] == gallery.person[target]] = target
            answers = searches.answers[index]
            margin[index] = ranker.costs(answers, rows) - ranker.costs(answers, target)
        flat = margin.reshape(-1, gallery.features)
        return cls(np.arange(len(searches)).repeat(each), flat, flat.min(axis=1))

    def among(self, searches: NDArray[np.bool_]) -> "RivalPairs":
        """The pairs of the searches marked in a mask of shape (S,)."""
        kept = searches[self.search]
        return RivalPairs(self.search[kept], self.margin[kept], self.worst[kept])

    def losses(self, sets: Sequence[Sequence[int]]) -> NDArray[np.int64]:
        """Pairs lost with each set, in halves."""
        member = np.zeros((self.margin.shape[1], len(sets)), dtype=np.float32)
        for column, features in enumerate(sets):
            member[list(features), column] = 1
        lost = np.zeros(len(sets), dtype=np.int64)
        for start in range(0, len(self.margin), _BLOCK):
            lost += count_halves(self.margin[start : start + _BLOCK] @ member, 0, axis=0)
        return lost

    def losses_with_each(self, lead: NDArray[np.float32]) -> NDArray[np.int64]:
        """The same after adding each feature to a set whose margins are `lead`. Shape (F,)."""
        close = np.flatnonzero(lead + self.worst <= 0)
        lost = np.zeros(self.margin.shape[1], dtype=np.int64)
        for start in range(0, len(close), _BLOCK):
            rows = close[start : start + _BLOCK]
            lost += count_halves(self.margin.take(rows, axis=0), -lead[rows, None], axis=0)
        return lost


def hill_climb(pairs: RivalPairs, rules: Rules, seed: Sequence[int] = ()) -> list[int]:
    """Stepwise selection: add the best feature, swap while that helps, and repeat (§1.3.2).

    Given a whole set as `seed`, only swap: the hybrid method (§1.3.3).
    """
    chosen = [feature for feature in seed if feature not in rules.pinned]
    places = rules.size - len(rules.pinned)
    if places == len(rules.free):
        return [*rules.pinned, *rules.free]
    climb = _Climb(pairs, rules, chosen)
    if seed:
        climb.swap()
    while len(chosen) < places:
        climb.add()
        # Swapping at every size takes time quadratic in k, so past the paper's ten it waits.
        if len(chosen) <= DEFAULT_K or len(chosen) == places:
            climb.swap(settled=1)
    return [*rules.pinned, *chosen]


class _Climb:
    """Changes the unpinned features, `chosen`, in place."""

    def __init__(self, pairs: RivalPairs, rules: Rules, chosen: list[int]) -> None:
        self._pairs, self._free, self._chosen = pairs, rules.free, chosen
        self._margins = {f: pairs.margin[:, f].copy() for f in (*rules.pinned, *chosen)}
        self._lead = sum(self._margins.values(), np.zeros_like(pairs.worst))

    def add(self, holder: int | None = None) -> None:
        """Append the best feature left. `holder` keeps its place unless another does better."""
        lost = self._pairs.losses_with_each(self._lead)
        left = [feature for feature in self._free if feature not in self._chosen]
        best = min(left, key=lambda feature: (lost[feature], feature != holder))
        if best not in self._margins:
            self._margins[best] = self._pairs.margin[:, best].copy()
        self._lead += self._margins[best]
        self._chosen.append(best)

    def swap(self, settled: int = 0) -> None:
        """Offer each place in turn to every other feature, until all have been held."""
        while settled < len(self._chosen):
            holder = self._chosen.pop(0)
            self._lead -= self._margins[holder]
            self.add(holder)
            settled = settled + 1 if self._chosen[-1] == holder else 1


def random_sets(rules: Rules) -> list[list[int]]:
    """The same RANDOM_SETS sets on every call (§1.3.4)."""
    rng = np.random.default_rng(0)
    places = rules.size - len(rules.pinned)
    return [
        [*rules.pinned, *rng.permutation(rules.free)[:places].tolist()] for _ in range(RANDOM_SETS)
    ]


def best_random_set(pairs: RivalPairs, rules: Rules) -> list[int]:
    sets = random_sets(rules)
    return sets[int(pairs.losses(sets).argmin())]
