"""Which uncoded photos would teach the photo model most."""

import numpy as np
from numpy.typing import NDArray

from photo_model.core.regression import standardised

# The choice is made among this many uncoded photos at a time.
POOL = 2_000
# The noise in a coding, over the variance that an embedding explains.
_NOISE = 1.0


def most_instructive(
    taught: NDArray[np.float16], pool: NDArray[np.float16], count: int
) -> list[int]:
    """Rows of `pool`, best first, given the embeddings of the photos that are coded already.

    Each is the photo whose coding most reduces the uncertainty about the whole pool, given those
    before it. The most uncertain photo would be a poor choice: it is usually a freak, such as a
    blank frame, and says nothing about anyone else.
    """
    x, _, _ = standardised(np.vstack([taught, pool]))
    known, open_ = x[: len(taught)], x[len(taught) :]
    precision = known.T @ known / _NOISE + np.eye(x.shape[1])
    doubt = (open_ @ np.linalg.solve(precision, open_.T)).astype(np.float32)
    chosen: list[int] = []
    for _ in range(min(count, len(pool))):
        own = doubt.diagonal()
        worth = (np.einsum("ij,ij->i", doubt, doubt) - own**2) / (own + _NOISE)
        worth[chosen] = -np.inf
        chosen.append(best := int(worth.argmax()))
        doubt -= np.outer(doubt[best], doubt[best] / (own[best] + _NOISE))
    return chosen
