"""The one pass over the coding matrix.

An answer is four 16-bit terms, and costs a photo whose code is x

    min(((x * scale - offset) >> SHIFT) ** 2, cap),  or `blank` where x is BLANK.

Keeping to 16 bits lets the compiler fill whatever vector registers the processor has, and
whole numbers make ties exact on every machine.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from retrieval.core.eligibility import FACTS, limits_of, passes_by_person, shown_among
from retrieval.core.matrix import CODES, SEGMENT, TILE, Matrix
from retrieval.core.prefetch import CACHE_LINE, prefetch
from retrieval.core.records import Filters

SHIFT = 7
# |x * scale - offset| >> SHIFT may not exceed this for any code, or its square would overflow.
WIDEST_GAP = 255

# Photos that share one entry of `Costs.minima`.
_BLOCK = 128
# Features added per step. One would wait on the accumulators, and four is no faster.
_GROUP = 2
# How many features ahead to prefetch.
_AHEAD = 2 * _GROUP
# Photos between two rounds of prefetching.
_STRIP = 256
# Features whose high bytes, or low bytes, can be summed in 16 bits.
_BATCH = 256


@njit(inline="always")
def _terms(terms: NDArray[np.uint16], index: int) -> tuple:
    return terms[index, 0], terms[index, 1], terms[index, 2], terms[index, 3]


@njit(inline="always")
def _cost(code: np.uint8, terms: tuple) -> np.uint16:
    # Numba widens all arithmetic to 64 bits. Each cast tells the compiler that 16 will do.
    scale, offset, cap, blank = terms
    gap = np.int16(np.int16(np.int16(code) * np.int16(scale) - np.int16(offset)) >> SHIFT)
    return np.uint16(min(np.uint16(gap * gap), cap)) if code else blank


@njit(inline="always")
def _aligned_tile() -> NDArray[np.uint16]:
    memory = np.empty(TILE + CACHE_LINE, dtype=np.uint16)
    start = -np.int64(memory.ctypes.data) % CACHE_LINE // memory.itemsize
    return memory[start : start + TILE]


@njit(inline="always")
def _sortable(bits: np.int32) -> np.int32:
    """A float's bits as an integer that sorts as the float does. This is its own inverse."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@njit(cache=True, nogil=True)
def _find_minima(costs: NDArray[np.float32], minima: NDArray[np.float32]) -> None:
    # The compiler vectorises a minimum of integers, but not one of floats.
    bits, least_bits = costs.view(np.int32), minima.view(np.int32)
    for block in range(len(costs) // _BLOCK):
        least = np.int32(0x7FFFFFFF)
        for step in range(_BLOCK):
            least = min(least, _sortable(bits[np.uint64(block * _BLOCK + step)]))
        least_bits[block] = _sortable(least)


@njit(cache=True, nogil=True)
def _rows_up_to(
    threshold: float, costs: NDArray[np.float32], minima: NDArray[np.float32]
) -> NDArray[np.int64]:
    blocks = np.append(np.flatnonzero(minima <= threshold), len(minima))
    rows, found = np.empty(len(blocks) * _BLOCK, dtype=np.int64), 0
    for index, block in enumerate(blocks):
        ahead = np.int64(costs.ctypes.data) + blocks[min(index + 4, len(blocks) - 1)] * _BLOCK * 4
        prefetch(ahead, _BLOCK * costs.itemsize)
        for step, cost in enumerate(costs[block * _BLOCK : (block + 1) * _BLOCK]):
            if cost <= threshold:
                rows[found] = block * _BLOCK + step
                found += 1
    return rows[:found]


@dataclass(frozen=True)
class Costs:
    """A cost for each photo, and the least of each whole block, which spares a sort of them all."""

    values: NDArray[np.float32]
    minima: NDArray[np.float32]

    @classmethod
    def of(cls, values: NDArray[np.float32]) -> "Costs":
        costs = cls(values, np.empty(len(values) // _BLOCK, dtype=np.float32))
        _find_minima(costs.values, costs.minima)
        return costs

    def bound(self, count: int) -> float:
        """A cost that more than `count` photos do not exceed, or infinity."""
        costs = self.minima if 2 * count < len(self.minima) else self.values
        return float(np.partition(costs, count)[count]) if count < len(costs) else np.inf

    def rows_up_to(self, threshold: float) -> NDArray[np.int64]:
        return _rows_up_to(float(threshold), self.values, self.minima)


@njit(inline="always")
def _refund(
    tile: NDArray[np.uint8], features: NDArray[np.int64], factor: NDArray, out: NDArray[np.float32]
) -> None:
    projection = np.zeros(len(out), dtype=np.float32)
    for index in range(len(factor)):
        codes = tile[features[index]]
        slope, answer, unseen = factor[index, 0], factor[index, 1], factor[index, 2]
        for row in range(len(out)):
            projection[row] += slope * (answer - (np.float32(codes[row]) if codes[row] else unseen))
    for row in range(len(out)):
        out[row] -= projection[row] * projection[row]


@njit(cache=True, nogil=True)
def _scan_segment(
    segment: NDArray[np.uint8],
    features: NDArray[np.int64],
    terms: NDArray[np.uint16],
    shared: NDArray[np.float32],
    costs: NDArray[np.float32],
    minima: NDArray[np.float32],
) -> None:
    # A sum needs more than 16 bits, so keep it modulo 2**16 beside the sum of its high bytes.
    wrapped, high = _aligned_tile(), _aligned_tile()
    count, origin = len(features), np.int64(segment.ctypes.data)
    for tile in range((len(costs) + TILE - 1) // TILE):
        out = costs[tile * TILE : (tile + 1) * TILE]
        for batch in range(0, max(count, 1), _BATCH):
            wrapped[:], high[:] = 0, 0
            for index in range(batch, min(batch + _BATCH, count), _GROUP):
                first, second = segment[tile, features[index]], segment[tile, features[index + 1]]
                first_terms, second_terms = _terms(terms, index), _terms(terms, index + 1)
                # The processor cannot guess which features come next, since some were skipped.
                tiles_on, ahead = divmod(index + _AHEAD, count)
                base = origin + (tile + tiles_on) * segment.strides[0]
                next_first = base + features[ahead] * TILE
                next_second = base + features[ahead + 1] * TILE
                for strip in range(0, len(out), _STRIP):
                    prefetch(next_first + strip, _STRIP)
                    prefetch(next_second + strip, _STRIP)
                    for step in range(_STRIP):
                        row = np.uint64(strip + step)  # unsigned: no check for a negative index
                        one = _cost(first[row], first_terms)
                        other = _cost(second[row], second_terms)
                        wrapped[row] += one + other
                        high[row] += np.uint16(one >> 8) + np.uint16(other >> 8)
            for photo in range(len(out)):
                upper = np.int32(np.int32(high[photo]) << 8)
                total = np.float32(np.int32(upper + np.uint16(wrapped[photo] - upper)))
                out[photo] = out[photo] + total if batch else total
        for factor in shared:
            _refund(segment[tile], features, factor, out)
        _find_minima(out, minima[tile * TILE // _BLOCK :])


def scan(
    matrix: Matrix,
    out: NDArray[np.float32],
    features: NDArray[np.int64],
    terms: NDArray[np.int64],
    shared: NDArray[np.float64],
) -> Costs:
    """The total cost of A answers for each photo, written to `out`.

    `features` has shape (A,), and `terms` (A, 4): scale, offset, cap, blank. `shared` has shape
    (K, A, 3): slope, answer, and the code that stands in for a BLANK. Each of its K factors
    refunds (sum of slope * (answer - x)) ** 2.
    """
    # Terms of zero cost nothing, so they can fill up the last group.
    padded = len(features) + -len(features) % _GROUP
    packed = np.zeros((padded, 4), dtype=np.uint16)
    columns = np.zeros(padded, dtype=np.int64)
    packed[: len(terms)], columns[: len(features)] = terms, features
    columns[len(features) :] = features[-1:]
    arguments = columns, packed, np.ascontiguousarray(shared, dtype=np.float32)
    minima = np.empty(len(out) // _BLOCK, dtype=np.float32)
    for start, segment in zip(range(0, len(out), SEGMENT), matrix.segments, strict=True):
        _scan_segment(segment, *arguments, out[start : start + SEGMENT], minima[start // _BLOCK :])
    return Costs(out, minima)


def cost_table(terms: NDArray[np.int64]) -> NDArray[np.uint16]:
    """What answers cost against every visible code: (..., 3) terms to (..., CODES) costs."""
    scale, offset, cap = np.split(terms, 3, axis=-1)
    return np.minimum(((np.arange(CODES) * scale - offset) >> SHIFT) ** 2, cap).astype(np.uint16)


def warm_up() -> None:
    """Compile every kernel, or load it from Numba's cache, so that no witness waits for that."""
    matrix, first = Matrix(1), np.zeros(1, dtype=np.int64)
    matrix.write(first, np.ones((1, 1), dtype=np.uint8))
    out = np.zeros(1, dtype=np.float32)
    scan(matrix, out, first, np.zeros((1, 4), dtype=np.int64), np.zeros((0, 1, 3)))
    rows = Costs.of(out).rows_up_to(0)
    facts, limits = np.zeros(1, dtype=FACTS), limits_of(Filters())
    shown_among(rows, facts, first, limits, 0)
    passes_by_person(facts, limits)
