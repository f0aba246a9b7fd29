"""Codings as a correction to the phrases: a Gaussian process with a linear kernel.

For each of F features and N coded photos, with z the photo's phrase score and x its embedding:

    coding - what the phrases expect = shift + steepening * z + x @ weights + noise

Every term has a normal prior about 0. So the first codings mostly correct the level and the slope,
and later ones teach the weights. The work is in D × D matrices, and grows in step with N.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from photo_model.core.axes import principal_axes

# Prior standard deviations, in scale points: of the shift, and of the steepening.
_SPREADS = np.array([0.5, 0.2])
# The variance of the noise, and the ridge penalty, which is that over the variance that x explains.
# Each has a grid of logarithms, and a normal prior on it: the mean and the standard deviation.
_LOG_NOISES, _NOISE_PRIOR = np.linspace(-3, 1.2, 43), (-0.3, 0.7)
_LOG_PENALTIES, _PENALTY_PRIOR = np.linspace(-3.5, 8, 24), (1.8, 1.0)


@dataclass(frozen=True)
class Correction:
    shift: NDArray[np.float64]  # (F,)
    steepening: NDArray[np.float64]  # (F,)
    weights: NDArray[np.float64]  # (D, F)
    errors: NDArray[np.float64]  # (N, F) each gap less its prediction from all the other photos


def fit_correction(
    x: NDArray[np.float64],
    z: NDArray[np.float64],
    gaps: NDArray[np.float64],
    trust: NDArray[np.floating],
) -> Correction:
    """`x` has shape (N, D), `z` and `gaps` (N, F), and `trust`, each row's weight, (N,).

    With M = I - X (XᵀX + penalty)⁻¹ Xᵀ, the weights integrate out, and leave a regression of the
    gaps on U = [1, z] in the metric M. With C the covariance of the gaps y, a photo's error when
    left out is (C⁻¹ y)[i] / C⁻¹[i, i] (Rasmussen & Williams, 2006, section 5.4.2).
    """
    root = np.sqrt(trust)[:, None]
    x = x * root
    size, axes = principal_axes(x)
    scores = x @ axes
    # From here on, an axis of length 3 runs over 1, z and the gaps.
    columns = np.stack([np.ones_like(z), z, gaps], axis=-1) * root[..., None]
    pull = np.tensordot(scores.T, columns, 1)
    products = np.einsum("nfi,nfj->fij", columns, columns)
    penalty, noise = _penalty_and_noise(products, pull, size, len(x))

    inverse = 1 / (size[:, None] + penalty)
    left = columns - np.tensordot(scores, inverse[..., None] * pull, 1)
    moments = np.einsum("nfi,nfj->fij", columns, left)
    covariance = np.linalg.inv(moments[:, :2, :2] + noise[:, None, None] * np.diag(_SPREADS**-2))
    terms = np.einsum("fij,fj->fi", covariance, moments[:, :2, 2])
    remainder = np.column_stack([-terms, np.ones(len(terms))])
    leverage = np.einsum("nfi,fij,nfj->nf", left[..., :2], covariance, left[..., :2])
    return Correction(
        shift=terms[:, 0],
        steepening=terms[:, 1],
        weights=axes @ (inverse * (pull * remainder).sum(axis=-1)),
        errors=(left * remainder).sum(axis=-1) / (1 - scores**2 @ inverse - leverage) / root,
    )


def _penalty_and_noise(
    products: NDArray[np.float64], pull: NDArray[np.float64], size: NDArray[np.float64], count: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each feature, their geometric means under the posterior. Both have shape (F,)."""
    # Axes: penalties, noises, features.
    penalties, noises = np.exp(_LOG_PENALTIES)[:, None], np.exp(_LOG_NOISES)[:, None, None, None]
    explained = np.tensordot(1 / (size + penalties), pull[..., None] * pull[..., None, :], 1)
    moments = (products - explained)[:, None] / noises
    precision, linear = moments[..., :2, :2] + np.diag(_SPREADS**-2), moments[..., :2, 2:]
    deviance = (
        moments[..., 2, 2]
        - (linear * np.linalg.solve(precision, linear)).sum(axis=(-2, -1))
        + np.linalg.slogdet(precision)[1]
        + (count * _LOG_NOISES + _deviance(_LOG_NOISES, *_NOISE_PRIOR))[:, None]
        + np.log1p(size / penalties).sum(axis=1)[:, None, None]
        + _deviance(_LOG_PENALTIES, *_PENALTY_PRIOR)[:, None, None]
    )
    belief = softmax(-deviance / 2, axis=(0, 1))
    return np.exp(_LOG_PENALTIES @ belief.sum(axis=1)), np.exp(_LOG_NOISES @ belief.sum(axis=0))


def _deviance(value: NDArray[np.float64], mean: float, spread: float) -> NDArray[np.float64]:
    return ((value - mean) / spread) ** 2
