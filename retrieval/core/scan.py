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

from retrieval.core.costs import BLOCK, Costs, find_minima
from retrieval.core.eligibility import FACTS, limits_of, passes_by_person, shown_among
from retrieval.core.matrix import CODES, SEGMENT, TILE, Matrix
from retrieval.core.prefetch import CACHE_LINE, prefetch
from retrieval.core.records import UNKNOWN_DATE, Filters
from retrieval.core.sight import allow_for_doubt

SHIFT = 7
# |x * scale - offset| >> SHIFT may not exceed this for any code, or its square would overflow.
WIDEST_GAP = 255
# Patterns of error that one witness may have across many answers.
MOST_FACTORS = 3
# Older photos count as this old. The next number stands for an unknown age.
OLDEST_YEARS = 40
UNDATED = OLDEST_YEARS + 1

_DAYS_A_YEAR = 365
# Features added per step. One would wait on the accumulators, and four is no faster.
_GROUP = 2
# How many features ahead to prefetch.
_AHEAD = 5 * _GROUP
# Photos between two rounds of prefetching.
_STRIP = 128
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
    memory = np.zeros(TILE + CACHE_LINE, dtype=np.uint16)
    start = -np.int64(memory.ctypes.data) % CACHE_LINE // memory.itemsize
    return memory[start : start + TILE]


@njit(cache=True, nogil=True)
def _total(
    segment: NDArray[np.uint8],
    tile: int,
    features: NDArray[np.int64],
    terms: NDArray[np.uint16],
    answers: tuple[int, int],
    sums: tuple[NDArray[np.uint16], NDArray[np.uint16]],
    out: NDArray[np.float32],
) -> None:
    """What a range of the answers costs one tile's photos. `sums` are zero before and after."""
    # A sum needs more than 16 bits, so keep it modulo 2**16 beside the sum of its high bytes.
    (start, stop), (wrapped, high) = answers, sums
    origin, written = np.int64(segment.ctypes.data), np.int64(out.ctypes.data)
    for batch in range(start, max(stop, start + 1), _BATCH):
        for index in range(batch, min(batch + _BATCH, stop), _GROUP):
            first, second = segment[tile, features[index]], segment[tile, features[index + 1]]
            first_terms, second_terms = _terms(terms, index), _terms(terms, index + 1)
            # The processor cannot guess which features come next, since some were skipped.
            tiles_on, ahead = divmod(index + _AHEAD, len(features))
            base = origin + (tile + tiles_on) * segment.strides[0]
            next_first = base + features[ahead] * TILE
            next_second = base + features[ahead + 1] * TILE
            # The totals are four bytes each. Fetching their place now spares a wait at the end.
            quarter = (index - start) // _GROUP
            for strip in range(0, len(out), _STRIP):
                prefetch(next_first + strip, _STRIP)
                prefetch(next_second + strip, _STRIP)
                if quarter < 4:
                    prefetch(written + quarter * TILE + strip, _STRIP)
                for step in range(_STRIP):
                    row = np.uint64(strip + step)  # unsigned: no check for a negative index
                    one = _cost(first[row], first_terms)
                    other = _cost(second[row], second_terms)
                    wrapped[row] += one + other
                    high[row] += np.uint16(one >> 8) + np.uint16(other >> 8)
        for photo in range(len(out)):
            upper = np.int32(np.int32(high[photo]) << 8)
            total = np.float32(np.int32(upper + np.uint16(wrapped[photo] - upper)))
            out[photo] = out[photo] + total if batch > start else total
            wrapped[photo] = high[photo] = 0


@njit(cache=True, nogil=True, fastmath={"contract"})
def _refund(
    tile: NDArray[np.uint8],
    features: NDArray[np.int64],
    shared: NDArray[np.float32],
    out: NDArray[np.float32],
) -> None:
    """Every factor in one pass, two features at a time, while the tile is still in the cache."""
    one, two, three = np.zeros((MOST_FACTORS, len(out)), dtype=np.float32)
    for index in range(0, len(shared), _GROUP):
        first, second = tile[features[index]], tile[features[index + 1]]
        x1, x2, x3, x_answer, x_unseen = shared[index]
        y1, y2, y3, y_answer, y_unseen = shared[index + 1]
        for row in range(len(out)):
            x = x_answer - (np.float32(first[row]) if first[row] else x_unseen)
            y = y_answer - (np.float32(second[row]) if second[row] else y_unseen)
            one[row] = one[row] + x1 * x + y1 * y
            two[row] = two[row] + x2 * x + y2 * y
            three[row] = three[row] + x3 * x + y3 * y
    for row in range(len(out)):
        out[row] -= one[row] * one[row] + two[row] * two[row] + three[row] * three[row]


@njit(cache=True, nogil=True)
def years_apart(taken: int, incident: int) -> int:
    """Whole years between photo and incident, or UNDATED where either date is unknown."""
    days = min(abs(int(taken) - incident), OLDEST_YEARS * _DAYS_A_YEAR)
    years = np.uint16(days) // np.uint16(_DAYS_A_YEAR)
    return UNDATED if (taken == UNKNOWN_DATE) | (incident == UNKNOWN_DATE) else int(years)


@njit(cache=True, nogil=True)
def _scan_segment(
    segment: NDArray[np.uint8],
    features: NDArray[np.int64],
    terms: NDArray[np.uint16],
    steady: int,
    shared: NDArray[np.float32],
    incident: int,
    by_age: NDArray[np.float32],
    taken: NDArray[np.int32],
    costs: NDArray[np.float32],
    minima: NDArray[np.float32],
) -> None:
    sums = _aligned_tile(), _aligned_tile()
    fading, years = np.empty(TILE, dtype=np.float32), np.empty(TILE, dtype=np.uint8)
    for tile in range((len(costs) + TILE - 1) // TILE):
        out, days = costs[tile * TILE : (tile + 1) * TILE], taken[tile * TILE :]
        _total(segment, tile, features, terms, (0, steady), sums, out)
        if len(shared):
            _refund(segment[tile], features, shared, out)
        if steady < len(features):
            prefetch(np.int64(days.ctypes.data), len(out) * days.itemsize)
            _total(
                segment, tile, features, terms, (steady, len(features)), sums, fading[: len(out)]
            )
            for row in range(len(out)):
                years[row] = years_apart(days[row], incident)
            for row in range(len(out)):
                out[row] += fading[row] * by_age[years[row], 0] + by_age[years[row], 1]
        find_minima(out, minima[tile * TILE // BLOCK :])


@dataclass(frozen=True)
class Fading:
    """The last so many answers, whose total depends on the age of the photo."""

    answers: int
    incident: int
    by_age: NDArray[np.float64]  # (UNDATED + 1, 2) what to multiply it by, and then to add


NOT_FADING = Fading(0, UNKNOWN_DATE, np.zeros((0, 2)))


def scan(
    matrix: Matrix,
    taken: NDArray[np.int32],
    out: NDArray[np.float32],
    features: NDArray[np.int64],
    terms: NDArray[np.int64],
    shared: NDArray[np.float64],
    fading: Fading = NOT_FADING,
) -> Costs:
    """The total cost of A answers for each photo, written to `out`.

    `features` has shape (A,), and `terms` (A, 4): scale, offset, cap, blank. `shared` is empty,
    or has a row for each answer that does not fade: MOST_FACTORS slopes, the answer, and the code
    that stands in for a BLANK. Each factor refunds (sum of slope * (answer - x)) ** 2.
    """
    # Terms of zero cost nothing, so they can fill up the last group of each kind of answer.
    count, steady = len(features), len(features) - fading.answers
    gap = -steady % _GROUP
    size = count + gap + -fading.answers % _GROUP
    columns, packed = np.empty(size, dtype=np.int64), np.zeros((size, 4), dtype=np.uint16)
    columns[:] = features[-1:]
    for padded, given in ((columns, features), (packed, terms)):
        padded[:steady], padded[steady + gap : count + gap] = given[:steady], given[steady:]
    factors = np.zeros((len(shared) and steady + gap, MOST_FACTORS + 2), dtype=np.float32)
    factors[: len(shared)] = shared
    by_age = fading.by_age.astype(np.float32)
    query = columns, packed, steady + gap, factors, int(fading.incident), by_age
    minima = np.empty(len(out) // BLOCK, dtype=np.float32)
    for start, segment in zip(range(0, len(out), SEGMENT), matrix.segments, strict=True):
        rows = slice(start, start + SEGMENT)
        _scan_segment(segment, *query, taken[rows], out[rows], minima[start // BLOCK :])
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
    terms, shared = np.zeros((1, 4), dtype=np.int64), np.zeros((0, MOST_FACTORS + 2))
    scan(matrix, np.zeros(1, dtype=np.int32), out, first, terms, shared)
    allow_for_doubt(out, np.zeros(1, dtype=np.bool_), np.float32(1), np.float32(0))
    rows = Costs.of(out).rows_up_to(0)
    facts, limits = np.zeros(1, dtype=FACTS), limits_of(Filters())
    shown_among(rows, facts, first, limits, 0, False)
    passes_by_person(facts, limits, False)
