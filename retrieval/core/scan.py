"""The one pass over the coding matrix.

An answer is four 16-bit terms, and costs a photo whose code is x

    min(((x * scale - offset) >> SHIFT) ** 2, cap),  or `blank` where x is BLANK.

Keeping to 16 bits lets the compiler fill whatever vector registers the processor has, and
whole numbers make ties exact on every machine. While a tile's totals are still in the cache, the
same pass adds what the roster's columns cost, from a table for each.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from retrieval.core.compiling import compiled
from retrieval.core.costs import BLOCK, Costs, find_minima
from retrieval.core.matrix import CODES, SEGMENT, TILE, CodeMatrix
from retrieval.core.predictions import rescale_uncoded
from retrieval.core.prefetch import CACHE_LINE, prefetch

# `scale` and `offset` are fixed-point numbers with this many binary places.
SHIFT = 7
# |x * scale - offset| >> SHIFT may not exceed this for any code, or its square would overflow.
WIDEST_GAP = 255

# Answers added per step. One would wait on the accumulators, and four is no faster.
_GROUP = 2
# How many answers ahead to prefetch. The processor cannot guess, since some were skipped.
_AHEAD = 5 * _GROUP
# Photos between two rounds of prefetching.
_STRIP = 128
# Answers whose high bytes, or low bytes, can be summed in 16 bits.
_BATCH = 256
_NO_SEGMENT = np.zeros((0, 0, TILE), dtype=np.uint8)


class Rescaling(NamedTuple):
    """The answers' total is multiplied and raised on the rows that have only a prediction."""

    rows: NDArray[np.bool_] = np.zeros(0, dtype=np.bool_)
    weight: np.float32 = np.float32(1)
    offset: np.float32 = np.float32(0)


class Lookups(NamedTuple):
    """Columns of a second matrix, shape (L,), and the cost of each code, shape (L, CODES)."""

    matrix: CodeMatrix | None = None
    columns: NDArray[np.int64] = np.zeros(0, dtype=np.int64)
    tables: NDArray[np.float32] = np.zeros((0, CODES), dtype=np.float32)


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
    memory = np.zeros(TILE + CACHE_LINE, dtype=np.uint16)
    start = -np.int64(memory.ctypes.data) % CACHE_LINE // memory.itemsize
    return memory[start : start + TILE]


@njit(nogil=True)
def _look_up(
    tile: NDArray[np.uint8],
    columns: NDArray[np.int64],
    tables: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None:
    """Four columns at a time where it can, which takes two thirds as long as one by one."""
    grouped = len(columns) - len(columns) % 4
    for at in range(0, grouped, 4):
        a, b = tile[columns[at]], tile[columns[at + 1]]
        c, d = tile[columns[at + 2]], tile[columns[at + 3]]
        of_a, of_b, of_c, of_d = tables[at], tables[at + 1], tables[at + 2], tables[at + 3]
        for row in range(len(out)):
            out[row] += (of_a[a[row]] + of_b[b[row]]) + (of_c[c[row]] + of_d[d[row]])
    for at in range(grouped, len(columns)):
        a, of_a = tile[columns[at]], tables[at]
        for row in range(len(out)):
            out[row] += of_a[a[row]]


@compiled
def _scan_segment(
    segment: NDArray[np.uint8],
    features: NDArray[np.int64],
    terms: NDArray[np.uint16],
    uncoded: NDArray[np.bool_],
    weight: np.float32,
    offset: np.float32,
    recorded: NDArray[np.uint8],
    columns: NDArray[np.int64],
    tables: NDArray[np.float32],
    costs: NDArray[np.float32],
    minima: NDArray[np.float32],
) -> None:
    """Fill `costs` and `minima` tile by tile. The number of answers is a multiple of _GROUP."""
    # A total needs more than 16 bits, so keep it modulo 2**16 beside the sum of its high bytes.
    wrapped, high = _aligned_tile(), _aligned_tile()
    origin, answers = np.int64(segment.ctypes.data), len(features)
    for tile in range((len(costs) + TILE - 1) // TILE):
        out = costs[tile * TILE : (tile + 1) * TILE]
        for batch in range(0, answers, _BATCH):
            for index in range(batch, min(batch + _BATCH, answers), _GROUP):
                first, second = segment[tile, features[index]], segment[tile, features[index + 1]]
                first_terms, second_terms = _terms(terms, index), _terms(terms, index + 1)
                tiles_on, ahead = divmod(index + _AHEAD, answers)
                base = origin + (tile + tiles_on) * segment.strides[0]
                next_first = base + features[ahead] * TILE
                next_second = base + features[ahead + 1] * TILE
                # The totals are four bytes each. Fetching their place now spares a wait at the end.
                quarter = index // _GROUP
                written = np.int64(out.ctypes.data) + quarter * TILE
                for strip in range(0, len(out), _STRIP):
                    prefetch(next_first + strip, _STRIP)
                    prefetch(next_second + strip, _STRIP)
                    if quarter < 4:
                        prefetch(written + strip, _STRIP)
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
                wrapped[photo] = high[photo] = 0
        if len(uncoded):
            rescale_uncoded(out, uncoded[tile * TILE :], weight, offset)
        if len(columns):
            _look_up(recorded[tile], columns, tables, out)
        find_minima(out, minima[tile * TILE // BLOCK :])


def scan(
    matrix: CodeMatrix,
    features: NDArray[np.int64],
    terms: NDArray[np.uint16],
    out: NDArray[np.float32],
    rescaling: Rescaling = Rescaling(),  # noqa: B008
    lookups: Lookups = Lookups(),  # noqa: B008
) -> Costs:
    """The total cost of A answers for each photo, written to `out`.

    `features` has shape (A,), and `terms` (A, 4): scale, offset, cap, blank.
    """
    # Terms of zero cost nothing, so they can fill up the last group.
    count = len(features)
    size = max(count + -count % _GROUP, _GROUP)
    columns, padded = np.zeros(size, dtype=np.int64), np.zeros((size, 4), dtype=np.uint16)
    columns[:count], padded[:count] = features, terms
    columns[count:] = columns[count - 1]
    minima = np.empty(len(out) // BLOCK, dtype=np.float32)
    for number, segment in enumerate(matrix.segments):
        rows = slice(number * SEGMENT, (number + 1) * SEGMENT)
        _scan_segment(
            segment,
            columns,
            padded,
            # One by one, since Numba is slow to work out the type of a named tuple.
            rescaling.rows[rows],
            rescaling.weight,
            rescaling.offset,
            lookups.matrix.segments[number] if lookups.matrix else _NO_SEGMENT,
            lookups.columns,
            lookups.tables,
            out[rows],
            minima[rows.start // BLOCK :],
        )
    return Costs(out, minima)


def cost_table(terms: NDArray[np.int64]) -> NDArray[np.uint16]:
    """What answers cost against every visible code: (..., 3) terms to (..., CODES) costs."""
    scale, offset, cap = np.split(terms, 3, axis=-1)
    return np.minimum(((np.arange(CODES) * scale - offset) >> SHIFT) ** 2, cap).astype(np.uint16)
