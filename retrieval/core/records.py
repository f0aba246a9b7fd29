"""What the ranking code is told about photos and witnesses, as plain arrays.

F is the number of features. Dates are days since 1970-01-01.
"""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from mugshots.core.looks import LOOKS

UNKNOWN_DATE = np.iinfo(np.int32).min
UNKNOWN_HEIGHT = 0
UNKNOWN_RATER = -1
# What a witness may say.
AGES, HEIGHTS_CM = (5, 110), (50, 250)
# Set in `Photos.marks` when someone checked the person for marks. The other bits say which.
MARKS_RECORDED = 1 << 31


class SexCode(IntEnum):
    UNKNOWN = 0
    MALE = 1
    FEMALE = 2


SEX_CODES = {"": SexCode.UNKNOWN, "X": SexCode.UNKNOWN, "M": SexCode.MALE, "F": SexCode.FEMALE}


@dataclass(frozen=True)
class Codings:
    """C codings, in the order in which they were made. A photo may have none, one or many."""

    photo: NDArray[np.int64]  # (C,) row of the photo in the accompanying arrays
    rater: NDArray[np.int64]  # (C,) stable rater key, or UNKNOWN_RATER
    values: NDArray[np.uint8]  # (C, F) 1 to 5, or BLANK for "not visible"


@dataclass(frozen=True)
class Photos:
    """P photos, each with the facts of its booking. Every array but one has shape (P,)."""

    key: NDArray[np.int64]  # stable, non-negative and sparse
    person: NDArray[np.int64]  # likewise
    searchable: NDArray[np.bool_]  # False takes a photo out of the gallery
    taken: NDArray[np.int32]
    booked: NDArray[np.int32]
    # A stated age fixes the birth date only to within a year, hence a window.
    born_from: NDArray[np.int32]
    born_to: NDArray[np.int32]
    sex: NDArray[np.uint8]
    height_cm: NDArray[np.uint8]
    marks: NDArray[np.uint32]
    # Only the marks whose place is recorded. In `marks`, one with no place is at every place.
    placed_marks: NDArray[np.uint32]
    weight_kg: NDArray[np.uint16]  # or 0
    looks: NDArray[np.uint8]  # (P, len(LOOKS)) each word's `looks.number`

    @classmethod
    def anonymous(cls, count: int) -> "Photos":
        """Photos 0 to count - 1, each of a different person of whom nothing is known."""
        return cls(
            key=np.arange(count, dtype=np.int64),
            person=np.arange(count, dtype=np.int64),
            searchable=np.ones(count, dtype=np.bool_),
            taken=np.full(count, UNKNOWN_DATE, dtype=np.int32),
            booked=np.full(count, UNKNOWN_DATE, dtype=np.int32),
            born_from=np.full(count, UNKNOWN_DATE, dtype=np.int32),
            born_to=np.full(count, UNKNOWN_DATE, dtype=np.int32),
            sex=np.zeros(count, dtype=np.uint8),
            height_cm=np.zeros(count, dtype=np.uint8),
            marks=np.zeros(count, dtype=np.uint32),
            placed_marks=np.zeros(count, dtype=np.uint32),
            weight_kg=np.zeros(count, dtype=np.uint16),
            looks=np.zeros((count, len(LOOKS)), dtype=np.uint8),
        )


@dataclass(frozen=True)
class Filters:
    """Limits on booking facts. Ranges include both ends, and None leaves an end open."""

    sex: SexCode = SexCode.UNKNOWN
    born: tuple[int | None, int | None] = (None, None)
    height_cm: tuple[int | None, int | None] = (None, None)
    booked: tuple[int | None, int | None] = (None, None)
    # Each mask is one required mark, met by any of its bits.
    marks: tuple[int, ...] = ()


@dataclass(frozen=True)
class Said:
    """What a witness says beside the scales. Ranges include both ends."""

    sex: SexCode = SexCode.UNKNOWN
    age: tuple[int, int] | None = None  # in years, at the incident
    height_cm: tuple[int, int] | None = None
    marks: tuple[tuple[str, str], ...] = ()  # each a kind, and a place or ""

    def __bool__(self) -> bool:
        return self != Said()


@dataclass(frozen=True)
class Query:
    """One witness's description, and the terms of the search."""

    answers: NDArray[np.uint8]  # (F,) 1 to 5, or BLANK where skipped or not asked
    certain: NDArray[np.bool_] | None = None  # (F,)
    incident: int = UNKNOWN_DATE
    filters: Filters = field(default_factory=Filters)
    # Person keys to leave out, such as those this witness has already seen.
    excluded: tuple[int, ...] = ()
    # Breaks ties, so that the same people are not always first. Below 2**63.
    seed: int = 0
    said: Said = Said()
