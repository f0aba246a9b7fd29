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
    """Posterior means of N values, by the Fay-Herriot (random-effects regression) model:

        estimate = value + error,  error ~ Normal(0, 1 / precision)
        value = prior + shift + tilt * (prior - mean(prior)) + u,  u ~ Normal(0, scatter²)

    The shift has a prior standard deviation of `spread`, and the tilt one of 1/2. The result is
    averaged over a grid of scatters by their marginal likelihood, so estimates that agree with the
    trend are pooled, and others keep their own value. Arrays have shape (N,); a precision of 0
    means no data.
    """
    design = np.column_stack([np.full(len(prior), spread), (prior - prior.mean()) / 2])
    excess = estimate - prior
    # From here on, the first axis runs over the scatters.
    variance = (spread * _SCATTERS[:, None]) ** 2
    kept = variance * precision / (1 + variance * precision)
    weight = kept / variance
    # Weighted ridge regression gives the shift and the tilt.
    hessian = np.einsum("sn,ni,nj->sij", weight, design, design) + np.eye(2)
    moments = (weight * excess) @ design
    coefficients = np.linalg.solve(hessian, moments[..., None])[..., 0]
    trend = coefficients @ design.T
    log_likelihood = (
        (moments * coefficients).sum(axis=1)
        - weight @ excess**2
        - np.log1p(variance * precision).sum(axis=1)
        - np.linalg.slogdet(hessian)[1]
    ) / 2
    return np.asarray(prior + softmax(log_likelihood) @ (trend + kept * (excess - trend)))


def ratio(top: NDArray, bottom: NDArray) -> NDArray[np.float64]:
    """top / bottom, and 0 where there is nothing to divide by."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.inf), dtype=np.float64)
