"""How the features of a face go together. The gallery teaches this with no witness at all."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.fitting.shrinkage import ratio
from retrieval.core.encoding import MIDDLE, WEIGHT_GRID, CodingModel, Decomposition, RaterBias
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

# From N rows of photos to how far above the mean their predictions put them, shape (N, F).
Predicted = Callable[[NDArray[np.int64]], NDArray[np.float32]] | None


def fit_coding_model(
    sample: Codings, raters: RaterBias, predicted: Predicted
) -> tuple[CodingModel, NDArray[np.float64]]:
    """Each feature's regression on the others, and its residual variance, shape (F,).

    Both are read off the precision matrix P, the inverse of the covariance: the weight of feature
    j for feature f is -P[j, f] / P[f, f], and the residual variance is 1 / P[f, f].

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
    return model, 1 / np.diag(precision)


def decompose_each(model: CodingModel, codings: Codings, predicted: Predicted) -> Decomposition:
    """Each coding as if it were its photo's only one."""
    count, shift = len(codings.photo), predicted(codings.photo) if predicted else None
    return model.decompose(replace(codings, photo=np.arange(count)), count, shift)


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
