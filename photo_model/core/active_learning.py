"""Which uncoded photos would teach the photo model most."""

import numpy as np
from numpy.typing import NDArray

from photo_model.core.axes import standardised

# The choice is made among this many uncoded photos at a time.
POOL = 2_000
# The noise in a coding, over the variance that an embedding explains.
_NOISE = 1.0


def most_instructive(
    coded: NDArray[np.float16], pool: NDArray[np.float16], count: int
) -> list[int]:
    """Rows of `pool`, best first, given the embeddings of the photos that are coded already.

    Active learning by variance reduction (Cohn, 1996). With C the (pool, pool) posterior covariance
    of a Bayesian linear model, each next photo i maximises sum over j ≠ i of C[i, j]² / (C[i, i] +
    noise). The most uncertain photo would be a poor choice: it is usually a freak, such as a blank
    frame, and says nothing about anyone else. Both arguments have shape (rows, D).
    """
    x, _, _ = standardised(np.vstack([coded, pool]))
    known, open_ = x[: len(coded)], x[len(coded) :]
    precision = known.T @ known / _NOISE + np.eye(x.shape[1])
    covariance = (open_ @ np.linalg.solve(precision, open_.T)).astype(np.float32)
    chosen: list[int] = []
    for _ in range(min(count, len(pool))):
        own = covariance.diagonal()
        reduction = (np.einsum("ij,ij->i", covariance, covariance) - own**2) / (own + _NOISE)
        reduction[chosen] = -np.inf
        chosen.append(best := int(reduction.argmax()))
        covariance -= np.outer(covariance[best], covariance[best] / (own[best] + _NOISE))
    return chosen
