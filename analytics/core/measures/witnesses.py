"""Consistency, observability and transmitted information: how witnesses use the features."""

import numpy as np
from numpy.typing import NDArray

from analytics.core.coded_gallery import CodedGallery
from analytics.core.evidence import Evidence
from analytics.core.figures import (
    Figure,
    Z,
    estimate,
    jackknife,
    people_with,
    ratio_or_nan,
    share_figure,
)
from analytics.core.information import LN2, cross_tables, mutual_information
from mugshots.core.scale import BLANK, HIGHEST, LOWEST

# One for each cell of a five-by-five table.
MIN_TARGETS_FOR_INFORMATION = 25
TARGETS = "known targets"


def consistency(
    gallery: CodedGallery, evidence: Evidence, members: NDArray[np.float64], tolerance: int
) -> list[dict[str, Figure]]:
    """The mean absolute deviation |answer - coding|, and the share of those above `tolerance`.

    One for each column of `members`, shape (F, G), pooled over the features that it marks.
    """
    coded, answers, both, person = _pairs(gallery, evidence)
    deviation = np.abs(answers.astype(np.int64) - coded) * both
    pairs = both @ members
    means = _pooled(deviation @ members, pairs, person)
    shares = _shares((deviation > tolerance) @ members, pairs, person)
    return [
        {
            "mean_deviation": estimate(mean, margin, n, TARGETS, most=HIGHEST - LOWEST),
            "share_above": share,
        }
        for (mean, margin, n), share in zip(means, shares, strict=True)
    ]


def observability(evidence: Evidence, members: NDArray[np.float64]) -> list[dict[str, Figure]]:
    """Skips over blind askings, pooled likewise. A skip needs no coding, so more count here."""
    searches = evidence.searches[evidence.photos.searchable[evidence.searches.target]]
    skipped = searches.asked_blind & (searches.answers == BLANK)
    person = evidence.photos.person[searches.target]
    shares = _shares(skipped @ members, searches.asked_blind @ members, person)
    return [{"skipped": share} for share in shares]


def witness_coder_information(gallery: CodedGallery, evidence: Evidence) -> list[Figure]:
    """Mutual information I(coding; answer) in bits, where an answer is given. One per feature."""
    coded, answers, both, person = _pairs(gallery, evidence)
    bits, margin = jackknife(
        lambda rows: mutual_information(cross_tables(coded, answers, both & rows[:, None])), person
    )
    # An estimate held at 0 does not move under the jackknife. Its spread is then chi-squared's.
    freedom = (HIGHEST - LOWEST) ** 2
    margin = np.maximum(margin, Z * np.sqrt(2 * freedom) / (2 * LN2 * both.sum(axis=0).clip(1)))
    return [
        estimate(*parts, unit=TARGETS, most=np.log2(HIGHEST), needed=MIN_TARGETS_FOR_INFORMATION)
        for parts in zip(bits, margin, people_with(both, person), strict=True)
    ]


def _pairs(
    gallery: CodedGallery, evidence: Evidence
) -> tuple[NDArray[np.uint8], NDArray[np.uint8], NDArray[np.bool_], NDArray[np.int64]]:
    """Targets' levels, the answers and where both exist, each (S, F), and the targets' people."""
    searches = gallery.independent(evidence.searches)
    coded, answers = gallery.target_levels(searches), searches.answers
    return coded, answers, (coded != BLANK) & (answers != BLANK), gallery.target_people(searches)


def _pooled(
    amount: NDArray[np.float64], count: NDArray[np.float64], person: NDArray[np.int64]
) -> list[tuple[float, float, int]]:
    """Sum of amount over sum of count for each column, with its margin and number of people."""
    value, margin = jackknife(lambda rows: ratio_or_nan(rows @ amount, rows @ count), person)
    return list(zip(value, margin, people_with(count > 0, person), strict=True))


def _shares(
    hits: NDArray[np.float64], count: NDArray[np.float64], person: NDArray[np.int64]
) -> list[Figure]:
    return [
        share_figure(share, margin, n, TARGETS, trials=trials)
        for (share, margin, n), trials in zip(
            _pooled(hits, count, person), count.sum(axis=0), strict=True
        )
    ]
