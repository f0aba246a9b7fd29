"""Which bookings pass an investigator's filters. An unknown value never excludes."""

import numpy as np
from numpy.typing import NDArray

from retrieval.core.records import (
    MARKS_RECORDED,
    UNKNOWN_DATE,
    UNKNOWN_HEIGHT,
    Filters,
    Photos,
    Sex,
)

_OPEN = (None, None)


def passes_each(
    photos: Photos, rows: NDArray[np.int64] | slice, filters: Filters
) -> dict[str, NDArray[np.bool_]]:
    """For each filter that is set, by name, whether each of the rows passes it."""
    passes = {}
    if filters.sex != Sex.UNKNOWN:
        sex = photos.sex[rows]
        passes["sex"] = (sex == int(filters.sex)) | (sex == int(Sex.UNKNOWN))
    for name, limits, earliest, latest, unknown in (
        ("born", filters.born, photos.born_from, photos.born_to, UNKNOWN_DATE),
        ("height_cm", filters.height_cm, photos.height_cm, photos.height_cm, UNKNOWN_HEIGHT),
        ("booked", filters.booked, photos.booked, photos.booked, UNKNOWN_DATE),
    ):
        if tuple(limits) != _OPEN:
            passes[name] = _overlaps(earliest[rows], latest[rows], limits, unknown)
    if filters.marks:
        marks = photos.marks[rows]
        has_all = np.logical_and.reduce([marks & mask != 0 for mask in filters.marks])
        passes["marks"] = has_all | (marks & MARKS_RECORDED == 0)
    return passes


def _overlaps(
    earliest: NDArray[np.integer],
    latest: NDArray[np.integer],
    limits: tuple[int | None, int | None],
    unknown: int,
) -> NDArray[np.bool_]:
    low, high = limits
    passes = np.ones(len(earliest), dtype=np.bool_)
    if low is not None:
        passes &= (latest >= low) | (latest == unknown)
    if high is not None:
        passes &= (earliest <= high) | (earliest == unknown)
    return passes
