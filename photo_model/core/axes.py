"""Embeddings on a common scale, and the directions in which they differ."""

import numpy as np
from numpy.typing import NDArray


def standardised(embeddings: NDArray[np.float16]) -> tuple[NDArray[np.float64], ...]:
    """With a mean of 0 and a mean squared length of 1, and the centre and scale that gave it."""
    x = embeddings.astype(np.float64)
    centre, variance = x.mean(axis=0), x.var(axis=0)
    # The floor keeps a number that hardly varies from being blown up into noise.
    scale = np.sqrt((variance + 0.1 * variance.mean() + 1e-12) * x.shape[1] / 1.1)
    x -= centre
    x /= scale
    return x, centre, scale


def principal_axes(x: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The sums of squares along the K axes on which the rows differ, and the axes, (D, K)."""
    wide = len(x) < x.shape[1]
    size, vectors = np.linalg.eigh(x @ x.T if wide else x.T @ x)
    size, vectors = size[size > 1e-8], vectors[:, size > 1e-8]
    return size, x.T @ (vectors / np.sqrt(size)) if wide else vectors
