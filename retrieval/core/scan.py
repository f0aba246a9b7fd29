"""The one pass over the coding matrix."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from retrieval.core.matrix import SEGMENT, Matrix

TILE = 4096


@njit(cache=True, nogil=True)
def _add_costs(
    segment: NDArray[np.uint8],
    features: NDArray[np.int64],
    terms: NDArray[np.float32],
    costs: NDArray[np.float32],
) -> None:
    for start in range(0, len(costs), TILE):
        tile = costs[start : start + TILE]
        for index, feature in enumerate(features):
            codes = segment[feature, start : start + TILE]
            centre, weight, cap, blank = terms[index]
            for row in range(len(tile)):
                gap = np.float32(codes[row]) - centre
                tile[row] += min(gap * gap * weight, cap) if codes[row] else blank


def scan(
    matrix: Matrix, rows: int, features: NDArray[np.int64], terms: NDArray[np.float32]
) -> NDArray[np.float32]:
    costs = np.zeros(rows, dtype=np.float32)
    for number, segment in enumerate(matrix.segments):
        _add_costs(segment, features, terms, costs[number * SEGMENT : (number + 1) * SEGMENT])
    return costs


def warm_up() -> None:
    """Compile the scan, or load it from Numba's cache, so that no witness waits for it."""
    matrix = Matrix(1)
    first = np.zeros(1, dtype=np.int64)
    matrix.write(first, np.ones((1, 1), dtype=np.uint8))
    scan(matrix, 1, first, np.zeros((1, 4), dtype=np.float32))
