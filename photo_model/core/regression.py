"""Fitting a department's codings on the embeddings of its photos, by ridge regression.

N is the number of photos, D the length of an embedding and F the number of features. The work is
in D × D matrices, so it grows in step with N.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from scipy.stats import chi2

from analytics.core.evidence import Evidence, full_descriptions
from analytics.core.fitting.predictions import Calibration
from analytics.core.fitting.raters import fit_raters
from analytics.core.fitting.shrinkage import ratio
from analytics.core.promotion import MIN_TARGETS
from analytics.core.rows import of_photos, usable
from mugshots.core.scale import BLANK
from retrieval.core.encoding import pool
from retrieval.core.matrix import from_code, to_code
from retrieval.core.records import Codings

LEAST_PHOTOS = MIN_TARGETS
MOST_PHOTOS = 20_000
# Ridge penalties, as the noise in a coding over the variance that an embedding explains.
_PENALTIES = np.geomspace(0.03, 3000, 21)
# Above 1, the prior favours the directions in which photos differ most.
_TILT = 1.25
# The share of a coding's error that more codings of the same photo would remove.
_CODER_NOISE = 0.75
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


def fit_regression(embeddings: NDArray[np.float16], codings: Codings) -> Fit:
    """Every photo has a coding, and is of a different person. Features may be left BLANK."""
    count, features = len(embeddings), codings.values.shape[1]
    no_searches = full_descriptions(codings.photo[:0], codings.values[:0])
    raters = fit_raters(codings, no_searches)
    level, weight = pool(codings.photo, *raters.correct(codings), count)
    coded, seen = level.astype(np.float64), weight > 0
    x, centre, scale = standardised(embeddings)

    weights, intercept = np.zeros((x.shape[1], features)), np.zeros(features)
    held_out = np.zeros((count, features))
    for group in _groups(seen):
        rows = seen[:, group].any(axis=1)
        y, known = coded[np.ix_(rows, group)], seen[np.ix_(rows, group)]
        y = np.where(known, y, (y * known).sum(axis=0) / known.sum(axis=0))
        trust = 1 / (1 - _CODER_NOISE + _CODER_NOISE / weight[np.ix_(rows, group)].max(axis=1))
        weights[:, group], intercept[group], left_out = _ridge(x[rows], y, known, trust)
        held_out[:, group] = x @ weights[:, group] + intercept[group]
        held_out[np.ix_(rows, group)] = left_out

    found = Calibration.of(held_out, coded, seen)
    visible = found.earned > 0
    weights /= scale[:, None]
    regression = Regression(
        weights=weights.astype(np.float32),
        intercept=(intercept - centre @ weights).astype(np.float32),
        error=(np.maximum(found.error, 1 / 12) * visible).astype(np.float32),
    )
    return Fit(regression, to_code(held_out) * visible, found)


def training_rows(evidence: Evidence, pictured: Iterable[int]) -> NDArray[np.int64]:
    """The rows of a study's photos that a fit would use, given those that have an image."""
    taught = np.intersect1d(usable(evidence).codings.photo, list(pictured))[-MOST_PHOTOS:]
    if len(taught) < LEAST_PHOTOS:
        raise ValueError(
            f"The photo model needs {LEAST_PHOTOS} coded photos with a file in photos/, "
            f"and this study has {len(taught)}."
        )
    return taught


def predict_gallery(evidence: Evidence, embeddings: Embeddings) -> tuple[NDArray[np.uint8], Fit]:
    """Codes for a study's photos, shape (P, F), none of them fitted on the photo's own coding."""
    codings, taught = evidence.codings, training_rows(evidence, embeddings)
    fit = fit_regression(np.array([embeddings[row] for row in taught]), of_photos(codings, taught))
    predicted = np.zeros((len(evidence.photos.key), evidence.features), dtype=np.uint8)
    predicted[list(embeddings)] = fit.regression.predict(np.array(list(embeddings.values())))
    predicted[taught] = fit.held_out
    return predicted, fit


def standardised(embeddings: NDArray[np.float16]) -> tuple[NDArray[np.float64], ...]:
    """With a mean of 0 and a mean squared length of 1, and the centre and scale that gave it."""
    x = embeddings.astype(np.float64)
    centre, variance = x.mean(axis=0), x.var(axis=0)
    # The floor keeps a number that hardly varies from being blown up into noise.
    scale = np.sqrt((variance + 0.1 * variance.mean() + 1e-12) * x.shape[1] / 1.1)
    x -= centre
    x /= scale
    return x, centre, scale


def _groups(seen: NDArray[np.bool_]) -> Iterator[NDArray[np.int64]]:
    """Features that were coded on much the same photos, such as those of a first pass."""
    count = seen.sum(axis=0)
    waiting = np.flatnonzero(count >= LEAST_PHOTOS)
    while len(waiting):
        leader = seen[:, waiting[count[waiting].argmax()]]
        alike = seen[leader][:, waiting].sum(axis=0) >= _OVERLAP * leader.sum()
        yield waiting[alike]
        waiting = waiting[~alike]


def _ridge(
    x: NDArray[np.float64],
    y: NDArray[np.float64],
    known: NDArray[np.bool_],
    trust: NDArray[np.floating],
) -> tuple[NDArray[np.float64], ...]:
    """Weights (D, F), intercepts (F,) and leave-one-out predictions (N, F).

    Weighted ridge regression, w = (XᵀTX + λ prior⁻¹)⁻¹ XᵀTy with T = diag(trust).
    With H the hat matrix, a photo's error when left out is its residual over 1 - H[i, i]. Each
    feature averages over the penalties, by how well they predict photos that were left out.
    """
    share = trust / trust.sum()
    x_mean, y_mean, root = share @ x, share @ y, np.sqrt(trust)[:, None]
    x, target = (x - x_mean) * root, (y - y_mean) * root
    size, axes = _principal_axes(x)
    scores = x @ axes
    prior = size**_TILT * size.sum() / max((size**_TILT).sum(), 1e-12)
    inverse = prior / (prior + _PENALTIES[:, None]) / size
    free = 1 - share - inverse @ (scores**2).T
    pull = scores.T @ target
    errors = np.array(
        [
            (target - scores @ (each[:, None] * pull)) / left[:, None]
            for each, left in zip(inverse, free, strict=True)
        ],
        dtype=np.float32,
    )
    loss = (errors**2 * known).sum(axis=1) + 1e-9
    belief = softmax(-(loss / loss.min(axis=0) - 1) * known.sum(axis=0) / 4, axis=0)
    weights = axes @ (inverse.T @ belief * pull)
    return weights, y_mean - x_mean @ weights, y - np.einsum("pnf,pf->nf", errors, belief) / root


def _principal_axes(x: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The sums of squares along the K axes on which the rows differ, and the axes, (D, K)."""
    if len(x) < x.shape[1] / 2:
        _, singular, rows = np.linalg.svd(x, full_matrices=False)
        size, axes = singular**2, rows.T
    else:
        size, axes = np.linalg.eigh(x.T @ x)
    return size[size > 1e-8], axes[:, size > 1e-8]
