"""The paper's two partitions of a feature set's uncertainty (§1.1.3 and §1.1.4), in bits.

Counting distinct rows is the paper's definition, but it cannot exceed log2 of their number,
which a handful of features reach. So each partition also has an estimator that does not saturate.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import minimum_spanning_tree

from analytics.core.coded_gallery import CodedGallery
from analytics.core.evidence import Searches
from analytics.core.figures import (
    MIN_OBSERVATIONS,
    Figure,
    estimate,
    jackknife,
    people_with,
    too_few,
)
from analytics.core.information import cross_tables, entropy, histogram, mutual_information
from analytics.core.measures.witnesses import MIN_TARGETS_FOR_INFORMATION, TARGETS
from analytics.core.rows import fixed_sample
from mugshots.core.scale import BLANK, LEVELS, LOWEST

# Figures over all pairs of features use a fixed sample of a larger gallery.
PAIRWISE_PHOTOS = 10_000
PHOTOS = "coded photos"

_DISCRIMINATION = ("u_nom", "u_fs", "u_dist", "u_cor")
_TRANSMISSION = ("u_joint", "u_lost", "u_noise", "u_trans")

# By the names above. The first is the sum of the other three.
Partition = dict[str, Figure]
# By estimator.
Partitions = dict[str, Partition]


def sufficiency(u_fs: Figure) -> dict[str, Figure]:
    """The counted U_FS over U_DB = log2 n. The ratio is 1 when no two photos are coded alike."""
    n, value, high = u_fs["n"], u_fs["value"], u_fs["high"]
    if value is None or high is None:
        return {"u_fs": u_fs, "u_db": u_fs, "ratio": u_fs}
    u_db = np.log2(n)
    return {
        "u_fs": estimate(value, high - value, n, PHOTOS, most=u_db),
        "u_db": estimate(u_db, 0, n, PHOTOS),
        "ratio": estimate(value / u_db, (high - value) / u_db, n, PHOTOS, most=1),
    }


def discrimination(gallery: CodedGallery, features: list[int]) -> Partitions:
    """U_NOM = d log2 5, U_DIST = U_NOM - sum of H(feature), U_COR = that sum - U_FS.

    `counted` takes U_FS as the entropy of the gallery's rows. `tree` takes U_COR as the mutual
    information along the strongest tree of feature pairs (Chow and Liu), a lower bound.
    """
    levels = _with_blanks_filled(gallery, gallery.levels, features)
    pattern, everyone = _patterns(levels), histogram(levels)
    sample = fixed_sample(len(levels), PAIRWISE_PHOTOS)
    nominal = len(features) * np.log2(len(LEVELS))

    def counted(rows: NDArray[np.bool_]) -> NDArray[np.float64]:
        apart = entropy(everyone - histogram(levels[~rows])).sum()
        together = entropy(np.bincount(pattern[rows]))
        return np.array([nominal, together, nominal - apart, apart - together])

    def tree(rows: NDArray[np.bool_]) -> NDArray[np.float64]:
        apart = entropy(histogram(levels[sample[rows]])).sum()
        shared = _tree_information(levels[sample[rows]])
        return np.array([nominal, apart - shared, nominal - apart, shared])

    return {
        "counted": _partition(_DISCRIMINATION, counted, gallery.person, len(levels), PHOTOS),
        "tree": _partition(_DISCRIMINATION, tree, gallery.person[sample], len(sample), PHOTOS),
    }


def transmission(gallery: CodedGallery, searches: Searches, features: list[int]) -> Partitions:
    """U_LOST = H(coder | witness), U_NOISE = H(witness | coder), U_TRANS = what they share.

    Only questions asked blind count, and a skip is a sixth answer. `counted` compares whole
    rows, from witnesses who were asked the whole set. `summed` adds up each feature's own
    partition, so it counts twice what correlated features both transmit.
    """
    searches = gallery.independent(searches)
    person = gallery.target_people(searches)
    coded = _with_blanks_filled(gallery, gallery.target_levels(searches), features)
    answers, asked = searches.answers[:, features], searches.asked_blind[:, features]
    whole = asked.all(axis=1)
    patterns = [_patterns(rows[whole]) for rows in (coded, answers, np.hstack([coded, answers]))]

    def counted(rows: NDArray[np.bool_]) -> NDArray[np.float64]:
        coder, witness, joint = (entropy(np.bincount(pattern[rows])) for pattern in patterns)
        return np.array([joint, joint - witness, joint - coder, coder + witness - joint])

    def summed(rows: NDArray[np.bool_]) -> NDArray[np.float64]:
        tables = cross_tables(coded[rows], answers[rows], asked[rows])
        coder, witness = (entropy(tables.sum(axis=axis)).sum() for axis in (2, 1))
        shared = mutual_information(tables).sum()
        return np.array([coder + witness - shared, coder - shared, witness - shared, shared])

    needed = MIN_TARGETS_FOR_INFORMATION
    asked_all = len(np.unique(person[whole]))
    asked_each = min(people_with(asked, person), default=0)
    return {
        "counted": _partition(
            _TRANSMISSION, counted, person[whole], asked_all, f"{TARGETS} asked all of it", needed
        ),
        "summed": _partition(
            _TRANSMISSION, summed, person, asked_each, f"{TARGETS} for every feature", needed
        ),
    }


def _partition(
    names: tuple[str, ...],
    statistic: Callable[[NDArray[np.bool_]], NDArray[np.float64]],
    person: NDArray[np.int64],
    n: int,
    unit: str,
    needed: int = MIN_OBSERVATIONS,
) -> Partition:
    if n < needed:
        return dict.fromkeys(names, too_few(n, unit, needed))
    return {
        name: estimate(value, margin, n, unit)
        for name, value, margin in zip(names, *jackknife(statistic, person), strict=True)
    }


def _with_blanks_filled(
    gallery: CodedGallery, levels: NDArray[np.uint8], features: list[int]
) -> NDArray[np.uint8]:
    """Those columns. A not-visible cell takes the commonest level, and so sets no photo apart."""
    commonest = gallery.histogram[features, LOWEST:].argmax(axis=1) + LOWEST
    filled = levels.take(features, axis=1)
    np.copyto(filled, commonest.astype(np.uint8), where=filled == BLANK)
    return filled


def _patterns(rows: NDArray[np.uint8]) -> NDArray[np.int64]:
    """A number for each row, equal where the rows are equal."""
    whole = np.ascontiguousarray(rows).view(f"V{rows.shape[1]}").ravel()
    return np.unique(whole, return_inverse=True)[1]


def _tree_information(levels: NDArray[np.uint8]) -> float:
    """Chow-Liu: the most mutual information along a spanning tree of the columns of (N, d)."""
    count, size = levels.shape[1], len(LEVELS)
    marks = (levels[:, :, None] == np.array(LEVELS, dtype=np.uint8)).astype(np.float32)
    marks = marks.reshape(len(levels), count * size)
    tables = (marks.T @ marks).astype(np.int64).reshape(count, size, count, size)
    first, second = np.triu_indices(count, 1)
    bits = np.zeros((count, count))
    bits[first, second] = mutual_information(tables[first, :, second])
    return float(-minimum_spanning_tree(-bits).sum())
