"""The paper's model method: choose informative, orthogonal, consistent, observable features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.core.coded_gallery import CodedGallery
from analytics.core.evidence import Evidence, Searches
from analytics.core.figures import MIN_OBSERVATIONS
from analytics.core.information import cross_tables, entropy, mutual_information
from mugshots.core.scale import BLANK, LEVELS, LOWEST

DEFAULT_K = 10
# How many searches the typical feature's figures are worth, beside a feature's own.
_PRIOR_SEARCHES = 20
_PRIOR_RHO = 0.5
# Answers at which the table's own mutual information and the normal one count equally.
_PAIRS_FOR_A_TABLE = 300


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
        fills = len(features) == len(chosen) == self.size
        return fills and chosen.issuperset(self.pinned) and chosen <= {*self.pinned, *self.free}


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
    written off nor chosen on a fluke. Under ten targets, this leaves informativeness alone.
    It is scaled by the share of photos on which coders could see the feature.
    """
    searches = gallery.independent(searches)
    if len(np.unique(gallery.target_people(searches))) < MIN_OBSERVATIONS:
        # Among so many features, a handful of searches mostly reward luck.
        searches = searches[:0]
    given = searches.answers != BLANK
    tables = cross_tables(gallery.target_levels(searches), searches.answers, given)
    pairs = tables.sum(axis=(1, 2))
    counted = pairs / (pairs + _PAIRS_FOR_A_TABLE)
    bits = counted * mutual_information(tables) + (1 - counted) * _normal_bits(gallery, tables)
    visible = 1 - gallery.histogram[:, BLANK] / max(len(gallery), 1)

    asked = searches.asked_blind.sum(axis=0)
    answered = (searches.asked_blind & given).sum(axis=0)
    typical = (answered.sum() + 1) / (asked.sum() + 1)
    observability = (answered + _PRIOR_SEARCHES * typical) / (asked + _PRIOR_SEARCHES)
    return np.asarray(observability * bits * visible)


def _normal_bits(gallery: CodedGallery, tables: NDArray[np.int64]) -> NDArray[np.float64]:
    """Mutual information as if the scales were normal, -log2(1 - rho²) / 2. Shape (F,).

    This needs one number a feature where a table needs 24, so a few searches will do. rho is
    1 - (squared deviation from the target) / (that from the average photo), shrunk towards the
    rho at which every feature would get the same share of its informativeness through.
    """
    squares = np.subtract.outer(LEVELS, LEVELS) ** 2
    tables, photos = tables[:, LOWEST:, LOWEST:], gallery.histogram[:, LOWEST:]
    informativeness = entropy(photos)
    if not informativeness.any():
        return informativeness
    shares = photos / photos.sum(axis=1, keepdims=True).clip(1)
    by_chance = (tables.sum(axis=1) * (shares @ squares)).sum(axis=1)
    observed = (tables * squares).sum(axis=(1, 2))
    # Dividing by the larger keeps one wild answer from driving rho below -1.
    rho = (by_chance - observed) / np.maximum(np.maximum(by_chance, observed), 1e-9)

    pairs = tables.sum(axis=(1, 2)) * (informativeness > 0)
    # Each feature counts about once in the prior, however often it was asked. Otherwise the
    # set in force would lend its own quality to features of which nothing is known.
    weight = pairs / (pairs + _PRIOR_SEARCHES)
    typical = np.clip((weight @ rho + _PRIOR_RHO) / (weight.sum() + 1), 0.1, 0.9)
    usual = informativeness[informativeness > 0].mean()
    prior = np.sqrt(1 - (1 - typical**2) ** (informativeness / usual))
    rho = (weight * rho + (1 - weight) * prior).clip(0, 1)
    return np.minimum(-np.log2((1 - rho**2).clip(1e-9)) / 2, informativeness)


def greedy_set(gallery: CodedGallery, merit: NDArray[np.float64], rules: Rules) -> tuple[int, ...]:
    """Forward selection: next is the most merit * (1 - its largest r² with those taken)."""
    shared = np.nan_to_num(gallery.correlation[0]) ** 2
    overlap = np.zeros(gallery.features)
    chosen: list[int] = []
    while len(chosen) < rules.size:
        pool = rules.pinned if len(chosen) < len(rules.pinned) else rules.free
        left = [feature for feature in pool if feature not in chosen]
        chosen.append(left[int(np.argmax((merit * (1 - overlap))[left]))])
        overlap = np.maximum(overlap, shared[chosen[-1]])
    return tuple(chosen)
