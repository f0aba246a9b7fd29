"""The paper's model method: choose informative, orthogonal, consistent, observable features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.core.coded_gallery import CodedGallery
from analytics.core.evidence import Evidence, Searches
from analytics.core.information import cross_tables, entropy, mutual_information
from mugshots.core.scale import BLANK, LOWEST

DEFAULT_K = 10
# How many searches the typical feature's figures are worth, beside a feature's own.
_PRIOR_SEARCHES = 20


@dataclass(frozen=True)
class Rules:
    """What every set must obey: `size` features, all of `pinned`, and the rest from `free`."""

    size: int
    pinned: tuple[int, ...]
    free: tuple[int, ...]

    @classmethod
    def of(
        cls, features: int, k: int, pinned: Sequence[int] = (), excluded: Sequence[int] = ()
    ) -> "Rules":
        """The set grows past k to hold every pin, and shrinks when too few features are left."""
        if k < 1:
            raise ValueError("A feature set needs at least one feature.")
        if not all(0 <= feature < features for feature in (*pinned, *excluded)):
            raise ValueError("A pinned or excluded feature is not in the catalogue.")
        if set(pinned) & set(excluded):
            raise ValueError("A feature cannot be both pinned and excluded.")
        pins = tuple(sorted(set(map(int, pinned))))
        free = tuple(sorted(set(range(features)).difference(pins, excluded)))
        return cls(size=min(max(k, len(pins)), len(pins) + len(free)), pinned=pins, free=free)

    def allow(self, features: Sequence[int]) -> bool:
        chosen = set(features)
        return len(features) == len(chosen) == self.size and set(self.pinned) <= chosen <= {
            *self.pinned,
            *self.free,
        }


def select_by_model(
    evidence: Evidence, k: int, *, pinned: Sequence[int] = (), excluded: Sequence[int] = ()
) -> tuple[int, ...]:
    """The model method's k features in asking order, pinned ones first."""
    gallery = CodedGallery.of(evidence)
    rules = Rules.of(gallery.features, k, pinned, excluded)
    return greedy_set(gallery, feature_merit(gallery, evidence.searches), rules)


def feature_merit(gallery: CodedGallery, searches: Searches) -> NDArray[np.float64]:
    """Observability times witness-coder mutual information: bits per question, shape (F,).

    Both are shrunk towards the typical feature, so that one that was seldom asked is neither
    written off nor chosen on a fluke. With no searches this leaves informativeness alone.
    It is scaled by the share of photos on which coders could see the feature.
    """
    searches = gallery.independent(searches)
    informativeness = entropy(gallery.histogram[:, LOWEST:])
    visible = 1 - gallery.histogram[:, BLANK] / max(len(gallery), 1)

    given = searches.answers != BLANK
    tables = cross_tables(gallery.target_levels(searches), searches.answers, given)
    pairs, bits = tables.sum(axis=(1, 2)), mutual_information(tables)
    # Each feature counts about once in the prior, however often it was asked. Otherwise the
    # set in force would lend its own quality to features of which nothing is known.
    weight = pairs / (pairs + _PRIOR_SEARCHES)
    got_through = weight @ bits / (weight @ informativeness) if weight @ bits > 0 else 1.0
    bits = weight * bits + (1 - weight) * got_through * informativeness

    asked = searches.asked_blind.sum(axis=0)
    answered = (searches.asked_blind & given).sum(axis=0)
    typical = (answered.sum() + 1) / (asked.sum() + 1)
    observability = (answered + _PRIOR_SEARCHES * typical) / (asked + _PRIOR_SEARCHES)
    return np.asarray(observability * bits * visible)


def greedy_set(gallery: CodedGallery, merit: NDArray[np.float64], rules: Rules) -> tuple[int, ...]:
    """Take in turn the feature with most merit * (1 - its largest r² with those taken)."""
    shared = np.nan_to_num(gallery.correlation[0]) ** 2
    overlap = np.zeros(gallery.features)
    chosen: list[int] = []
    while len(chosen) < rules.size:
        pool = rules.pinned if len(chosen) < len(rules.pinned) else rules.free
        left = [feature for feature in pool if feature not in chosen]
        chosen.append(left[int(np.argmax((merit * (1 - overlap))[left]))])
        overlap = np.maximum(overlap, shared[chosen[-1]])
    return tuple(chosen)
