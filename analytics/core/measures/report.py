"""The paper's five properties of features and of feature sets, as a JSON-ready report."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from analytics.core.coded_gallery import CodedGallery
from analytics.core.evidence import Evidence
from analytics.core.figures import (
    MIN_OBSERVATIONS,
    Figure,
    correlation_figure,
    estimate,
    jackknife,
    no_figure,
    too_few,
)
from analytics.core.information import correlation, entropy, histogram
from analytics.core.measures.partitions import (
    PAIRWISE_PHOTOS,
    PHOTOS,
    Partitions,
    discrimination,
    sufficiency,
    transmission,
)
from analytics.core.measures.raters import (
    RaterMeasures,
    agreement,
    independent_codings,
    rater_biases,
)
from analytics.core.measures.witnesses import consistency, observability, witness_coder_information
from analytics.core.rows import fixed_sample
from mugshots.core.scale import LEVELS, LOWEST

_NO_PAIR = "No two features vary on enough of the same photos."


class FeatureOrthogonality(TypedDict):
    closest: int | None  # the feature with which this one correlates most, in either direction
    r: Figure


class FeatureMeasures(TypedDict):
    informativeness: Figure  # bits
    orthogonality: FeatureOrthogonality
    consistency: dict[str, Figure]
    observability: dict[str, Figure]
    mutual_information: Figure  # bits, between witness and coder
    agreement: Figure  # Krippendorff's alpha


class SetMeasures(TypedDict):
    features: list[int]
    informativeness: Figure  # mean bits per feature
    orthogonality: dict[str, Figure]
    sufficiency: dict[str, Figure]
    consistency: dict[str, Figure]
    observability: dict[str, Figure]
    discrimination: Partitions
    transmission: Partitions


class Report(TypedDict):
    photos: int  # searchable and coded
    searches: int  # whose target is one of those, and which did not produce the lead
    tolerance: int
    features: list[FeatureMeasures]  # in the evidence's order
    correlation: list[list[float | None]]
    sets: dict[str, SetMeasures]
    raters: list[RaterMeasures]


def measure(evidence: Evidence, *, sets: Mapping[str, Sequence[int]], tolerance: int = 1) -> Report:
    """Every measure, for each feature and each named set. An empty set is left out.

    `tolerance` is the paper's x: a deviation above so many scale points counts as large.
    """
    gallery = CodedGallery.of(evidence)
    count = gallery.features
    named = {name: list(dict.fromkeys(map(int, f))) for name, f in sets.items() if len(f)}
    if not all(0 <= feature < count for features in named.values() for feature in features):
        raise ValueError("A set names a feature that is not in the catalogue.")
    # Each feature alone, then each set: the pooled measures treat them alike.
    groups = [*([feature] for feature in range(count)), *named.values()]
    members = np.zeros((count, len(groups)))
    for column, features in enumerate(groups):
        members[features, column] = 1

    informative = _informativeness(gallery, members)
    consistent = consistency(gallery, evidence, members, tolerance)
    observable = observability(evidence, members)
    transmitted = witness_coder_information(gallery, evidence)
    agreed, raters = _of_raters(evidence)
    r, pairs = gallery.correlation
    r = np.where(pairs >= MIN_OBSERVATIONS, r, np.nan)

    def of_set(column: int) -> SetMeasures:
        features = groups[column]
        partition = discrimination(gallery, features)
        return {
            "features": features,
            "informativeness": informative[column],
            "orthogonality": {"mean_abs_r": _mean_correlation(gallery, features)},
            "sufficiency": sufficiency(partition["counted"]["u_fs"]),
            "consistency": consistent[column],
            "observability": observable[column],
            "discrimination": partition,
            "transmission": transmission(gallery, evidence.searches, features),
        }

    return {
        "photos": len(gallery),
        "searches": len(gallery.independent(evidence.searches)),
        "tolerance": tolerance,
        "features": [
            {
                "informativeness": informative[feature],
                "orthogonality": _closest(feature, r[feature], pairs[feature]),
                "consistency": consistent[feature],
                "observability": observable[feature],
                "mutual_information": transmitted[feature],
                "agreement": agreed[feature],
            }
            for feature in range(count)
        ],
        "correlation": [[None if np.isnan(x) else round(x, 3) for x in row] for row in r.tolist()],
        "sets": {name: of_set(column) for column, name in enumerate(named, start=count)},
        "raters": raters,
    }


def _of_raters(evidence: Evidence) -> tuple[list[Figure], list[RaterMeasures]]:
    codings = independent_codings(evidence)
    return agreement(codings), rater_biases(codings)


def _informativeness(gallery: CodedGallery, members: NDArray[np.float64]) -> list[Figure]:
    """Mean entropy of each group's features. n is the photos that show its most visible one."""

    def bits(rows: NDArray[np.bool_]) -> NDArray[np.float64]:
        counts = gallery.histogram - histogram(gallery.levels[~rows])
        return np.asarray(entropy(counts[:, LOWEST:]) @ members / members.sum(axis=0))

    visible = gallery.histogram[:, LOWEST:].sum(axis=1)
    sizes = (visible[:, None] * members).max(axis=0, initial=0).astype(np.int64)
    return [
        estimate(value, margin, n, PHOTOS, most=np.log2(len(LEVELS)))
        for value, margin, n in zip(*jackknife(bits, gallery.person), sizes, strict=True)
    ]


def _closest(
    feature: int, r: NDArray[np.float64], pairs: NDArray[np.float64]
) -> FeatureOrthogonality:
    """The strongest r in one row of the matrix."""
    strength = np.nan_to_num(np.abs(r), nan=-1)
    strength[feature] = -1
    other = int(strength.argmax())
    if strength[other] < 0:
        n = int(pairs[feature])
        reason = too_few(n, PHOTOS) if n < MIN_OBSERVATIONS else no_figure(n, _NO_PAIR)
        return {"closest": None, "r": reason}
    return {"closest": other, "r": correlation_figure(r[other], int(pairs[other]))}


def _mean_correlation(gallery: CodedGallery, features: list[int]) -> Figure:
    sample = fixed_sample(len(gallery), PAIRWISE_PHOTOS)
    levels = gallery.levels[sample][:, features]
    r, pairs = correlation(levels)
    usable = np.triu(~np.isnan(r) & (pairs >= MIN_OBSERVATIONS), 1)
    if not usable.any():
        return no_figure(len(sample), _NO_PAIR)
    value, margin = jackknife(
        lambda rows: np.abs(np.nan_to_num(correlation(levels[rows])[0][usable])).mean(),
        gallery.person[sample],
    )
    return estimate(float(value), float(margin), len(sample), PHOTOS, most=1)
