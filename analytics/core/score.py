"""The three figures by which ranks are reported."""

import numpy as np
from numpy.typing import NDArray


def score(ranks: NDArray[np.float64]) -> dict[str, float]:
    return {
        "mean_rank": float(ranks.mean()),
        "median_rank": float(np.median(ranks)),
        "top10": float((ranks <= 10).mean()),
    }
