"""How the features of a face go together. The gallery teaches this with no witness at all."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.fitting.shrinkage import ratio
from retrieval.core.encoding import (
    MIDDLE,
    WEIGHT_GRID,
    AnswerModel,
    CodingModel,
    Decomposition,
    RaterBias,
)
from retrieval.core.records import Codings

# The factor model's share in the correlations. The rest keeps ties between single pairs.
_FACTOR_SHARE = 0.8
_FACTOR_ITERATIONS = 6
# Imaginary photos with no correlation, which pull a pair that was seldom seen together to zero.
_PRIOR_PHOTOS = 10
# Floors that keep the covariance invertible, and any feature from being wholly implied.
_LEAST_EIGENVALUE = 0.05
_LEAST_VARIANCE = 0.05
_LEAST_UNIQUENESS = 0.1
# Holds features that hardly vary at a discount of 1.
_DISCOUNT_RIDGE = 0.05
# Discounts rest on a rough model of errors, so they may not silence a feature or boost it much.
_DISCOUNT_RANGE = 0.3, 1.2

# From N rows of photos to how far above the mean their predictions put them, shape (N, F).
Predicted = Callable[[NDArray[np.int64]], NDArray[np.float32]] | None


def fit_coding_model(
    sample: Codings, raters: RaterBias, predicted: Predicted
) -> tuple[CodingModel, NDArray[np.float64]]:
    """Each feature's regression on the others, and the precision matrix, shape (F, F).

    The precision P is the inverse of the covariance, and gives every regression at once: the weight
    of feature j for feature f is -P[j, f] / P[f, f], and the residual variance is 1 / P[f, f].

    `sample` holds one coding each of some photos. With `predicted`, the regression is of what the
    predictions leave unexplained.
    """
    values, visible = raters.correct(sample)
    if predicted:
        values = values - predicted(sample.photo)
    seen = visible.astype(np.float64)
    # One imaginary coding in the middle, a point wide, serves features that nobody has coded.
    count = seen.sum(axis=0) + 1
    mean = ((values * seen).sum(axis=0) + MIDDLE) / count
    deviation = (values - mean) * seen
    spread = np.sqrt(np.maximum(((deviation**2).sum(axis=0) + 1) / count, _LEAST_VARIANCE))

    scale = np.outer(spread, spread)
    correlation = _correlation(deviation.T @ deviation / scale, seen.T @ seen)
    precision = np.linalg.inv(scale * correlation)
    regression = np.eye(len(mean)) - precision / np.diag(precision)
    model = CodingModel(raters, mean, np.rint(regression * WEIGHT_GRID).astype(np.int64))
    return model, precision


def decompose_each(model: CodingModel, codings: Codings, predicted: Predicted) -> Decomposition:
    """Each coding as if it were its photo's only one."""
    count, shift = len(codings.photo), predicted(codings.photo) if predicted else None
    return model.decompose(replace(codings, photo=np.arange(count)), count, shift)


def discounts(
    precision: NDArray[np.float64], model: AnswerModel, gallery: Decomposition
) -> NDArray[np.float64]:
    """A weight for each feature's costs, shape (F,): below 1 where others say the same thing.

    What the codings leave unknown of a face, such as its true age, errs the same way on every
    feature that depends on it. With R that correlation of errors, and C the covariance of the
    standardised expected answers, Fisher's linear discriminant gives (R ∘ C)⁻¹ diag(C).
    """
    spread = np.sqrt(model.variance)
    noise = (1 - model.reliability) * model.slope / (np.diag(precision) * spread)
    errors = -precision * np.outer(noise, noise)
    np.fill_diagonal(errors, 1)
    expected = (model.expected(gallery) - model.mean) / spread
    signal = expected.T @ expected / max(len(expected), 1)
    ridge = _DISCOUNT_RIDGE * np.eye(len(spread))
    return np.linalg.solve(errors * signal + ridge, np.diag(signal + ridge)).clip(*_DISCOUNT_RANGE)


def _correlation(products: NDArray[np.float64], pairs: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean of two regularised estimates: linear shrinkage, and factor analysis.

    `products` are sums of standardised products, and `pairs` the photos behind each: both (F, F).
    """
    observed = products / (pairs + _PRIOR_PHOTOS)
    np.fill_diagonal(observed, 1)
    photos = max(float(np.median(pairs)), 1)
    shrunk = _linear_shrinkage(observed, photos)
    factored = _factor_analysis(observed, photos, uniqueness=1 / np.diag(np.linalg.inv(shrunk)))
    return _FACTOR_SHARE * factored + (1 - _FACTOR_SHARE) * shrunk


def _linear_shrinkage(observed: NDArray[np.float64], photos: float) -> NDArray[np.float64]:
    """(1 - s) R + s I, where s is twice the share of R's correlations that noise would explain.

    A correlation over n photos has a sampling variance of about 1 / n, so with the sum taken off
    the diagonal, s = 2 F (F - 1) / (n sum(R²)).
    """
    features, identity = len(observed), np.eye(len(observed))
    noise = np.array(2 * features * (features - 1) / photos)
    share = min(float(ratio(noise, ((observed - identity) ** 2).sum())), 1)
    # Correlations that were taken over different photos for each pair need not be consistent.
    eigenvalues, vectors = np.linalg.eigh((1 - share) * observed + share * identity)
    return (vectors * np.maximum(eigenvalues, _LEAST_EIGENVALUE)) @ vectors.T


def _factor_analysis(
    observed: NDArray[np.float64], photos: float, uniqueness: NDArray[np.float64]
) -> NDArray[np.float64]:
    """R = L L' + diag(uniqueness), by iterated principal factors from a first `uniqueness` (F,).

    Dividing R by the uniquenesses gives noise a variance of 1, so that the factors are the
    eigenvectors whose eigenvalues stand clear of it.
    """
    for _ in range(_FACTOR_ITERATIONS):
        scale = np.sqrt(np.outer(uniqueness, uniqueness))
        eigenvalues, vectors = np.linalg.eigh(observed / scale)
        sizes = _spike_sizes(eigenvalues, aspect=len(observed) / photos)
        common = (vectors * sizes) @ vectors.T * scale
        uniqueness = np.maximum(1 - np.diag(common), _LEAST_UNIQUENESS)
    return np.asarray(common + np.diag(uniqueness))


def _spike_sizes(eigenvalues: NDArray[np.float64], aspect: float) -> NDArray[np.float64]:
    """The true eigenvalues less 1, under the spiked covariance model with noise of variance 1.

    `aspect` is variables per observation. Noise alone reaches (1 + sqrt(aspect))², the edge of the
    Marchenko-Pastur law, so anything below that is 0. A spike s shows as (1 + s)(1 + aspect / s).
    """
    half = (eigenvalues - 1 - aspect) / 2
    size = half + np.sqrt(np.maximum(half**2 - aspect, 0))
    return np.where(eigenvalues > (1 + np.sqrt(aspect)) ** 2, size, 0)
