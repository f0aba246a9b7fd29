"""A cost for each photo, and the cheapest of them without a sort."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from retrieval.core.compiling import compiled
from retrieval.core.prefetch import prefetch

# Photos that share one entry of `Costs.minima`.
BLOCK = 128


@njit(inline="always")
def _sortable(bits: np.int32) -> np.int32:
    """A float's bits as an integer that sorts as the float does. This is its own inverse."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@compiled
def find_minima(costs: NDArray[np.float32], minima: NDArray[np.float32]) -> None:
    # The compiler vectorises a minimum of integers, but not one of floats.
    bits, least_bits = costs.view(np.int32), minima.view(np.int32)
    for block in range(len(costs) // BLOCK):
        least = np.int32(0x7FFFFFFF)
        for step in range(BLOCK):
            least = min(least, _sortable(bits[np.uint64(block * BLOCK + step)]))
        least_bits[block] = _sortable(least)


@compiled
def _rows_up_to(
    threshold: float, costs: NDArray[np.float32], minima: NDArray[np.float32]
) -> NDArray[np.int64]:
    blocks = np.append(np.flatnonzero(minima <= threshold), len(minima))
    rows, found = np.empty(len(blocks) * BLOCK, dtype=np.int64), 0
    for index, block in enumerate(blocks):
        ahead = np.int64(costs.ctypes.data) + blocks[min(index + 4, len(blocks) - 1)] * BLOCK * 4
        prefetch(ahead, BLOCK * costs.itemsize)
        for step, cost in enumerate(costs[block * BLOCK : (block + 1) * BLOCK]):
            if cost <= threshold:
                rows[found] = block * BLOCK + step
                found += 1
    return rows[:found]


@dataclass(frozen=True)
class Costs:
    """A cost for each photo, and the least of each whole block, which spares a sort of them all."""

    values: NDArray[np.float32]
    minima: NDArray[np.float32]

    @classmethod
    def of(cls, values: NDArray[np.float32]) -> "Costs":
        costs = cls(values, np.empty(len(values) // BLOCK, dtype=np.float32))
        find_minima(costs.values, costs.minima)
        return costs

    def bound(self, count: int) -> float:
        """A cost that more than `count` photos do not exceed, or infinity."""
        costs = self.minima if 2 * count < len(self.minima) else self.values
        return float(np.partition(costs, count)[count]) if count < len(costs) else np.inf

    def rows_up_to(self, threshold: float) -> NDArray[np.int64]:
        return _rows_up_to(float(threshold), self.values, self.minima)
