"""All that is known of one photo and the person in it. Recorded race is no part of it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mugshots.core import marks
from mugshots.core.scale import BLANK
from retrieval.core import probes
from retrieval.core.encoding import pool
from retrieval.core.matrix import from_code
from retrieval.core.particulars import YEAR
from retrieval.core.records import UNKNOWN_DATE, Codings, Photos, SexCode
from retrieval.core.roster import Roster
from witnesses.core.fillers.features import LEVEL_OF_SEX, Features, Floats, level_of_age

# Error variances, in squared scale points. A roster's words are coarse, but its dates are not.
CODING_ERROR = 0.5
_ROSTER_ERROR = 0.5
_RECORD_ERROR = 0.15


@dataclass(frozen=True)
class Mark:
    kind: str
    # Empty if no one has said where.
    place: str = ""
    description: str = ""


@dataclass(frozen=True, eq=False)
class Portrait:
    """Each array of floats has shape (F,), with NaN where its source says nothing."""

    coded: Floats
    codings: Floats  # how many
    predicted: Floats
    recorded: Floats
    recorded_error: Floats
    sex: SexCode
    years: float  # when the photo was taken
    birthday: int | None
    height_cm: int
    marks: tuple[Mark, ...]
    # Two portraits that share any of these may be of one person.
    identities: frozenset[Hashable] = frozenset()
    measures: bytes = b""  # see `photo_measures`
    sighting: probes.Sighting | None = None

    def rated(self, ratings: Floats) -> "Portrait":
        """With an investigator's ratings of whatever no coder has rated."""
        new = np.isnan(self.coded) & ~np.isnan(ratings)
        return replace(self, coded=np.where(new, ratings, self.coded), codings=self.codings + new)


def portraits_of(
    features: Features,
    photos: Photos,
    codings: Codings,
    predicted: NDArray[np.uint8] | None,
    today: int,
) -> list[Portrait]:
    """From the ranker's arrays. A photo with no date is taken to be of `today`."""
    count, width = len(photos.key), len(features.catalogue)
    coded, number, guessed, recorded = np.zeros((4, count, len(features.scales)))
    coded[:, :width], number[:, :width] = pool(
        codings.photo, codings.values, codings.values != BLANK, count
    )
    if predicted is not None:
        guessed[:, :width] = from_code(predicted) * (predicted != BLANK)
    for slot, levels in Roster(tuple(features.slots)).expected(photos).items():
        recorded[:, slot] = levels
    for source in (coded, guessed, recorded):
        source[source == 0] = np.nan

    taken = np.where(photos.taken == UNKNOWN_DATE, today, photos.taken)
    years = (taken - (photos.born_from.astype(np.int64) + photos.born_to) / 2) / YEAR
    years[(photos.born_from == UNKNOWN_DATE) | (taken == UNKNOWN_DATE)] = np.nan
    exact = (photos.born_from == photos.born_to) & (photos.born_to != UNKNOWN_DATE)
    error = np.full(len(features.scales), _ROSTER_ERROR)
    for key, levels in (("age", level_of_age(years)), ("masculinity", LEVEL_OF_SEX[photos.sex])):
        recorded[:, features.slots[key]], error[features.slots[key]] = levels, _RECORD_ERROR
    return [
        Portrait(
            coded=coded[row],
            codings=number[row],
            predicted=guessed[row],
            recorded=recorded[row],
            recorded_error=error,
            sex=SexCode(photos.sex[row]),
            years=float(years[row]),
            birthday=int(photos.born_to[row]) if exact[row] else None,
            height_cm=int(photos.height_cm[row]),
            marks=tuple(Mark(*each) for each in marks.of_bits(bits)) if bits else (),
        )
        for row, bits in enumerate(photos.placed_marks.tolist())
    ]
