"""Which photos a search may show: one for each person, if a booking of theirs passes the filters.

These loops are compiled because they hop from row to row. NumPy would need a pass for
each hop and each filter.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from retrieval.core.compiling import compiled
from retrieval.core.prefetch import prefetch
from retrieval.core.records import MARKS_RECORDED, UNKNOWN_DATE, UNKNOWN_HEIGHT, Filters, SexCode

# One record a photo, so that checking it costs one cache miss.
FACTS = np.dtype(
    [
        ("taken", np.int32),
        ("booked", np.int32),
        ("born_from", np.int32),
        ("born_to", np.int32),
        ("marks", np.uint32),
        ("next", np.int32),  # the rows of one person form a ring
        ("head", np.int32),  # one row of that ring, which stands for the person
        ("sex", np.uint8),
        ("height_cm", np.uint8),
        ("searchable", np.bool_),
        ("ranked", np.bool_),  # searchable, and within the ranker's reach
    ]
)
# In the order of the bits of `_passed`.
FILTER_NAMES = ("sex", "born", "height_cm", "booked", "marks")
_ALL_PASSED = 2 ** len(FILTER_NAMES) - 1
PASSES_ALL, COUNTED = _ALL_PASSED + 1, 2 * (_ALL_PASSED + 1)

_UNKNOWN_SEX = int(SexCode.UNKNOWN)
_OPEN = 2**62


def limits_of(filters: Filters) -> NDArray[np.int64]:
    """Filters as numbers: the sex, three pairs of bounds, and then the required marks."""
    limits = [int(filters.sex)]
    for low, high in (filters.born, filters.height_cm, filters.booked):
        limits += [-_OPEN if low is None else low, _OPEN if high is None else high]
    return np.array([*limits, *filters.marks], dtype=np.int64)


@njit(inline="always")
def _overlaps(earliest: int, latest: int, low: int, high: int, unknown: int) -> bool:
    return ((latest >= low) | (latest == unknown)) & ((earliest <= high) | (earliest == unknown))


@njit(inline="always")
def _passed(fact: np.void, limits: NDArray[np.int64]) -> int:
    """A bit for each filter that the photo's booking passes. An unknown value never excludes."""
    sex, height, booked, marks = fact["sex"], fact["height_cm"], fact["booked"], fact["marks"]
    has_marks = True
    for index in range(7, len(limits)):
        has_marks &= marks & limits[index] != 0
    return fact["searchable"] * (
        ((sex == limits[0]) | (sex == _UNKNOWN_SEX) | (limits[0] == _UNKNOWN_SEX))
        + 2 * _overlaps(fact["born_from"], fact["born_to"], limits[1], limits[2], UNKNOWN_DATE)
        + 4 * _overlaps(height, height, limits[3], limits[4], UNKNOWN_HEIGHT)
        + 8 * _overlaps(booked, booked, limits[5], limits[6], UNKNOWN_DATE)
        + 16 * (has_marks | (marks & MARKS_RECORDED == 0))
    )


@njit(inline="always")
def _preference(fact: np.void, incident: int) -> tuple[int, int]:
    """Higher is shown first: nearer the incident, then newer. An undated photo comes last."""
    taken = int(fact["taken"])
    return 0 if incident == UNKNOWN_DATE else -abs(taken - incident), taken


@njit(inline="always")
def _is_shown(
    facts: NDArray[np.void],
    keys: NDArray[np.int64],
    row: int,
    limits: NDArray[np.int64],
    incident: int,
) -> bool:
    if not facts[row]["ranked"]:
        return False
    ours, other = _preference(facts[row], incident), facts[row]["next"]
    passes = _passed(facts[row], limits) == _ALL_PASSED
    while other != row:
        theirs = _preference(facts[other], incident)
        if facts[other]["ranked"] and (
            theirs > ours or (theirs == ours and keys[other] > keys[row])
        ):
            return False
        passes |= _passed(facts[other], limits) == _ALL_PASSED
        other = facts[other]["next"]
    return passes


@compiled
def shown_among(
    rows: NDArray[np.int64],
    facts: NDArray[np.void],
    keys: NDArray[np.int64],
    limits: NDArray[np.int64],
    incident: int,
) -> NDArray[np.int64]:
    # Fetching first lets the cache misses overlap, where the walk would wait for each in turn.
    origin = np.int64(facts.ctypes.data)
    for row in rows:
        prefetch(origin + row * facts.itemsize, facts.itemsize)
    for row in rows:
        prefetch(origin + facts[row]["next"] * facts.itemsize, facts.itemsize)
    kept = np.empty(len(rows), dtype=np.bool_)
    for index, row in enumerate(rows):
        kept[index] = _is_shown(facts, keys, row, limits, incident)
    return rows[kept]


@compiled
def passes_by_person(facts: NDArray[np.void], limits: NDArray[np.int64]) -> NDArray[np.uint8]:
    """At each person's head row: a bit for each filter passed, PASSES_ALL and COUNTED."""
    bits = np.zeros(len(facts), dtype=np.uint8)
    for fact in facts:
        passed = _passed(fact, limits)
        counted = COUNTED * fact["ranked"]
        bits[fact["head"]] |= passed + PASSES_ALL * (passed == _ALL_PASSED) + counted
    return bits
