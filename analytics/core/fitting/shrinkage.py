"""Empirical Bayes: noisy estimates borrow strength from one another."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

# How far true values may scatter about their trend, as shares of the caller's `spread`.
_SCATTERS = np.geomspace(0.03, 1, 12)


def shrink(
    estimate: NDArray[np.float64],
    precision: NDArray[np.float64],
    prior: NDArray[np.float64],
    spread: float,
) -> NDArray[np.float64]:
    """Posterior means of N values, given estimates and their precisions (0 for no data).

    value = prior + shift + tilt * (prior - mean prior) + scatter * noise. The shift is within
    about `spread`, the tilt within about 1/2, and the scatter is averaged over by its evidence.
    So estimates that agree with the trend are pooled, and the others keep their own value.
    """
    design = np.column_stack([np.full(len(prior), spread), (prior - prior.mean()) / 2])
    excess = estimate - prior
    scatter = (spread * _SCATTERS[:, None]) ** 2
    kept = scatter * precision / (1 + scatter * precision)
    weight = kept / scatter
    curvature = np.einsum("sn,ni,nj->sij", weight, design, design) + np.eye(2)
    pull = (weight * excess) @ design
    coefficients = np.linalg.solve(curvature, pull[..., None])[..., 0]
    trend = coefficients @ design.T
    log_evidence = (
        (pull * coefficients).sum(axis=1)
        - weight @ excess**2
        - np.log1p(scatter * precision).sum(axis=1)
        - np.linalg.slogdet(curvature)[1]
    ) / 2
    return np.asarray(prior + softmax(log_evidence) @ (trend + kept * (excess - trend)))


def ratio(top: NDArray, bottom: NDArray) -> NDArray[np.float64]:
    """top / bottom, and 0 where there is nothing to divide by."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.inf), dtype=np.float64)


def spike_sizes(eigenvalues: NDArray[np.float64], aspect: float) -> NDArray[np.float64]:
    """The true sizes of a sample covariance's eigenvalues, less 1, where noise has variance 1.

    `aspect` is variables per observation. Noise alone reaches (1 + sqrt(aspect))², so anything
    below that is 0, and a true spike s shows as (1 + s)(1 + aspect / s).
    """
    half = (eigenvalues - 1 - aspect) / 2
    size = half + np.sqrt(np.maximum(half**2 - aspect, 0))
    return np.where(eigenvalues > (1 + np.sqrt(aspect)) ** 2, size, 0)
