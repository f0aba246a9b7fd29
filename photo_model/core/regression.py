"""From a catalogue's phrases and a department's codings, if any, to predictions for every photo.

N is the number of photos, D the length of an embedding and F the number of features.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.stats import chi2

from analytics.core.evidence import Evidence, Searches, full_descriptions
from analytics.core.fitting.predictions import Calibration
from analytics.core.fitting.raters import fit_raters
from analytics.core.fitting.shrinkage import ratio
from analytics.core.rows import fixed_sample, of_photos, usable
from mugshots.core.scale import BLANK
from photo_model.core.axes import standardised
from photo_model.core.gaussian_process import fit_correction
from photo_model.core.phrases import Phrases
from retrieval.core.encoding import pool
from retrieval.core.matrix import from_code, to_code
from retrieval.core.records import Codings

# A fit uses at most so many coded photos, searches, and photos that stand for the whole gallery.
MOST_PHOTOS = 20_000
MOST_SEARCHES = 3_000
BACKGROUND = 2_000
# Phrases that are worth fewer scale points than this for each standard deviation see nothing.
_LEAST_SLOPE = 0.15
# The share of a coding's error that more codings of the same photo would remove.
_CODER_NOISE = 0.75
# A description from memory counts as this much of a coding.
_WITNESS_WEIGHT = 0.7
# Witnesses' lean from the coders is pulled towards none, as if by so many searches.
_PRIOR_SEARCHES = 10
# Features are fitted together if each was coded on this share of the same photos.
_OVERLAP = 0.8
# An attentive coding is flagged about this often, were its errors normal and independent.
_FAR = 0.001

# By row of the evidence's photos. A photo with no image has none.
Embeddings = dict[int, NDArray[np.float16]]


@dataclass(frozen=True)
class Regression:
    weights: NDArray[np.float32]  # (D, F)
    intercept: NDArray[np.float32]  # (F,)
    # (F,) the variance of a coding about its held-out prediction; 0 if the model cannot see it.
    error: NDArray[np.float32]

    def predict(self, embeddings: NDArray[np.float16]) -> NDArray[np.uint8]:
        """Codes of shape (N, F), BLANK for the features that the model cannot see."""
        return to_code(embeddings @ self.weights + self.intercept) * (self.error > 0)

    def far_from(self, predicted: NDArray[np.uint8], coded: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Which of N codings lie further from their prediction than chance explains."""
        both = (predicted != BLANK) & (coded != BLANK) & (self.error > 0)
        squares = ratio((coded - from_code(predicted)) ** 2 * both, self.error).sum(axis=1)
        return np.asarray(chi2.sf(squares, np.maximum(both.sum(axis=1), 1)) < _FAR)


@dataclass(frozen=True)
class Fit:
    regression: Regression
    held_out: NDArray[np.uint8]  # (N, F) each photo's codes, by a fit on all of the others
    agreement: Calibration


def fit_regression(
    embeddings: NDArray[np.float16],
    codings: Codings,
    phrases: Phrases | None = None,
    described: Searches | None = None,
) -> Fit:
    """Any of the photos may have codings, but no two coded photos are of one person.

    `described` are searches for some of the photos, and teach as further codings do. The model
    sees a feature if its phrases do, as far as people bear them out, or if held-out codings follow
    its predictions by more than chance.
    """
    phrases = phrases or Phrases.none(codings.values.shape[1])
    no_searches = full_descriptions(codings.photo[:0], codings.values[:0])
    raters = fit_raters(codings, no_searches)
    coded, count = pool(codings.photo, *raters.correct(codings), len(embeddings))
    level, weight = _with_witnesses(coded, count, described or no_searches)
    seen = weight > 0
    x, centre, scale = standardised(embeddings)
    typical = fixed_sample(len(x), 2 * BACKGROUND)
    scoring, slope = phrases.read(embeddings[typical], x[typical])
    z, weights, intercept = x @ scoring, scoring * slope, phrases.level.copy()
    held_out = intercept + slope * z

    for group in _groups(seen):
        rows = np.flatnonzero(seen[:, group].any(axis=1))
        cells = rows[:, None], group
        expected, known = held_out[cells], seen[cells]
        gaps = level[cells] - expected
        gaps = np.where(known, gaps, (gaps * known).sum(axis=0) / known.sum(axis=0))
        trust = 1 / (1 - _CODER_NOISE + _CODER_NOISE / weight[cells].max(axis=1))
        correction = fit_correction(x[rows], z[cells], gaps, trust)
        intercept[group] += correction.shift
        slope[group] += correction.steepening
        weights[:, group] = scoring[:, group] * slope[group] + correction.weights
        held_out[:, group] = intercept[group] + x @ weights[:, group]
        held_out[cells] = expected + gaps - correction.errors

    found = Calibration.of(held_out, coded, count > 0)
    visible = ((slope >= _LEAST_SLOPE) | found.beyond_chance) & (found.earned > 0) & ~phrases.off
    weights /= scale[:, None]
    regression = Regression(
        weights=weights.astype(np.float32),
        intercept=(intercept - centre @ weights).astype(np.float32),
        error=(np.maximum(found.error, 1 / 12) * visible).astype(np.float32),
    )
    agreement = replace(found, earned=found.earned * visible)
    return Fit(regression, to_code(held_out) * visible, agreement)


def predict_gallery(
    evidence: Evidence, embeddings: Embeddings, phrases: Phrases
) -> tuple[NDArray[np.uint8], Fit]:
    """Codes for a study's photos, shape (P, F), none of them fitted on the photo's own coding."""
    pictured = np.array(sorted(embeddings))
    taught = np.intersect1d(usable(evidence).codings.photo, pictured)[-MOST_PHOTOS:]
    described = evidence.searches[np.isin(evidence.searches.target, pictured)][-MOST_SEARCHES:]
    background = pictured[fixed_sample(len(pictured), BACKGROUND)]
    rows = np.unique(np.concatenate([taught, described.target, background]))
    fit = fit_regression(
        np.array([embeddings[row] for row in rows]),
        of_photos(evidence.codings, rows),
        phrases,
        replace(described, target=np.searchsorted(rows, described.target)),
    )
    predicted = np.zeros((len(evidence.photos.key), evidence.features), dtype=np.uint8)
    predicted[list(embeddings)] = fit.regression.predict(np.array(list(embeddings.values())))
    predicted[rows] = fit.held_out
    return predicted, fit


def _with_witnesses(
    coded: NDArray[np.floating], count: NDArray[np.floating], searches: Searches
) -> tuple[NDArray[np.float64], NDArray[np.floating]]:
    """The mean of codings and answers, on the coders' scale, and its weight: both (N, F)."""
    weights = (searches.answers != BLANK) * _WITNESS_WEIGHT
    said, heard = pool(searches.target, searches.answers, weights, len(coded))
    both = (count > 0) & (heard > 0)
    lean = ((said - coded) * both).sum(axis=0) / (both.sum(axis=0) + _PRIOR_SEARCHES)
    return ratio(coded * count + (said - lean) * heard, count + heard), count + heard


def _groups(seen: NDArray[np.bool_]) -> Iterator[NDArray[np.int64]]:
    """Features that were coded on much the same photos, such as those of a first pass."""
    count = seen.sum(axis=0)
    waiting = np.flatnonzero(count)
    while len(waiting):
        leader = seen[:, waiting[count[waiting].argmax()]]
        alike = seen[leader][:, waiting].sum(axis=0) >= _OVERLAP * leader.sum()
        yield waiting[alike]
        waiting = waiting[~alike]
