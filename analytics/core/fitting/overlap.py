"""Errors that answers have in common, which a sum of costs would count more than once."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.fitting.response import Pairs
from analytics.core.fitting.shrinkage import ratio, spike_sizes
from analytics.core.fitting.structure import Structure
from retrieval.core.encoding import Reading, Response
from retrieval.core.learned import Curves
from retrieval.core.scan import MOST_FACTORS


def discounted(
    curves: Curves, structure: Structure, response: Response, gallery: Reading
) -> Curves:
    """Curves with less weight on features that say the same thing.

    What the codings leave unknown of a face, such as its true age, errs the same way on every
    feature that depends on it. With R that correlation of errors, and C the covariance of the
    standardised expected answers, Fisher's discriminant weighs the costs by (R ∘ C)⁻¹ diag(C).
    """
    spread = np.sqrt(response.variance)
    noise = structure.own_variance * (1 - response.reliability) * response.slope / spread
    errors = -structure.precision * np.outer(noise, noise)
    np.fill_diagonal(errors, 1)
    expected = (response.expected(gallery) - response.mean) / spread
    signal = expected.T @ expected / max(len(expected), 1)
    # The ridge holds features that hardly vary at a weight of 1.
    ridge = 0.05 * np.eye(len(spread))
    weight = np.linalg.solve(errors * signal + ridge, np.diag(signal + ridge))
    weight = weight.clip(0.3, 1.2)[:, None]
    return replace(curves, weight=curves.weight * weight, cap=curves.cap * weight)


def shared_errors(response: Response, pairs: Pairs) -> NDArray[np.float64]:
    """The ways in which one witness errs on many answers at once, in scale points. (F, K).

    Someone who answers high throughout is one example, and someone who took the person for older
    is another. They are the principal components of the errors that stand clear of chance.
    """
    spread, seen = np.sqrt(response.variance), (pairs.weight > 0).astype(np.float64)
    errors = pairs.errors(response) / spread
    # Every witness at the same scale, or a few inaccurate ones would pass for a pattern.
    errors = ratio(errors, np.sqrt(((errors**2).sum(axis=1) + 5) / (seen.sum(axis=1) + 5))[:, None])
    together = seen.T @ seen
    typical = max(float(together.mean()), 1)
    correlation = errors.T @ errors / np.maximum(together, typical)
    np.fill_diagonal(correlation, 1)
    eigenvalues, vectors = np.linalg.eigh(correlation)
    sizes = spike_sizes(eigenvalues, 1.2 * len(spread) / typical)
    kept = np.flatnonzero(sizes)[::-1][:MOST_FACTORS]
    loadings = vectors[:, kept] * np.sqrt(sizes[kept]) * spread[:, None]
    # An eigenvector's sign is arbitrary, and the stored model must not be.
    return loadings * np.where(loadings.sum(axis=0) < 0, -1, 1)
