"""How the features of a face go together. The gallery teaches this with no witness at all."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Searches
from analytics.core.fitting.shrinkage import ratio, spike_sizes
from analytics.core.fitting.spacing import fit_spacing
from analytics.core.rows import first_and_last, fixed_sample, take
from mugshots.core.scale import HIGHEST
from retrieval.core.encoding import WEIGHT_GRID, Raters, Reader, Reading
from retrieval.core.learned import MIDDLE
from retrieval.core.records import Codings

# More photos than this no longer improve a correlation.
_SAMPLE = 20_000
# The factor model's share in the correlations. The rest keeps ties between single pairs.
_FACTOR_SHARE = 0.8
_LEAST_EIGENVALUE = 0.05
_LEAST_VARIANCE = 0.05

# From N rows of photos to how far above the mean their predictions put them, shape (N, F).
Predicted = Callable[[NDArray[np.int64]], NDArray[np.float32]] | None


@dataclass(frozen=True)
class Structure:
    reader: Reader
    covariance: NDArray[np.float64]  # (F, F) of single codings
    precision: NDArray[np.float64]  # its inverse
    sample: Codings  # one coding each of some photos

    @property
    def own_variance(self) -> NDArray[np.float64]:
        """What the other features leave unexplained of each, shape (F,)."""
        return 1 / np.diag(self.precision)


def fit_structure(
    codings: Codings, searches: Searches, raters: Raters, predicted: Predicted
) -> Structure:
    """With `predicted`, it is the structure of what the predictions leave unexplained."""
    first, _ = first_and_last(codings)
    sample = take(codings, first[fixed_sample(len(first), _SAMPLE)])
    even = _structure(sample, raters, np.zeros((sample.values.shape[1], HIGHEST + 1)), predicted)
    implied = read_each(even.reader, sample, predicted).implied
    return _structure(sample, raters, fit_spacing(sample, implied, searches), predicted)


def _structure(
    sample: Codings, raters: Raters, spacing: NDArray[np.float64], predicted: Predicted
) -> Structure:
    values, weight = raters.correct(sample)
    values = values + spacing[np.arange(len(spacing)), sample.values]
    if predicted:
        values = values - predicted(sample.photo)
    seen = (weight > 0).astype(np.float64)
    # One imaginary coding in the middle, a point wide, serves features that nobody has coded.
    count = seen.sum(axis=0) + 1
    mean = ((values * seen).sum(axis=0) + MIDDLE) / count
    deviation = (values - mean) * seen
    spread = np.sqrt(np.maximum(((deviation**2).sum(axis=0) + 1) / count, _LEAST_VARIANCE))
    scale = np.outer(spread, spread)
    covariance = scale * _denoised(deviation.T @ deviation / scale, seen.T @ seen)
    precision = np.linalg.inv(covariance)
    regression = np.eye(len(mean)) - precision / np.diag(precision)
    return Structure(
        reader=Reader(raters, mean, np.rint(regression * WEIGHT_GRID).astype(np.int64), spacing),
        covariance=covariance,
        precision=precision,
        sample=sample,
    )


def read_each(reader: Reader, codings: Codings, predicted: Predicted) -> Reading:
    """Each coding as if it were its photo's only one."""
    count, shift = len(codings.photo), predicted(codings.photo) if predicted else None
    return reader.read(replace(codings, photo=np.arange(count)), count, shift)


def _denoised(products: NDArray[np.float64], pairs: NDArray[np.float64]) -> NDArray[np.float64]:
    """A correlation matrix from sums of standardised products, and the photos behind each."""
    identity = np.eye(len(pairs))
    # Pairs seen together on few photos are pulled to zero.
    observed = products / (pairs + 10) * (1 - identity)
    photos = max(float(np.median(pairs)), 1)
    noise_share = ratio(np.array(2 * (pairs.size - len(pairs)) / photos), (observed**2).sum())
    shrunk = _positive(identity + observed * (1 - min(float(noise_share), 1)))

    unique = 1 / np.diag(np.linalg.inv(shrunk))
    for _ in range(6):
        scale = np.sqrt(np.outer(unique, unique))
        eigenvalues, vectors = np.linalg.eigh((identity + observed) / scale)
        common = (vectors * spike_sizes(eigenvalues, len(pairs) / photos)) @ vectors.T * scale
        unique = np.maximum(1 - np.diag(common), 0.1)
    return _FACTOR_SHARE * (common + np.diag(unique)) + (1 - _FACTOR_SHARE) * shrunk


def _positive(matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """Correlations taken over different photos for each pair need not be consistent."""
    eigenvalues, vectors = np.linalg.eigh(matrix)
    return (vectors * np.maximum(eigenvalues, _LEAST_EIGENVALUE)) @ vectors.T
