"""What a jail's roster says of the answers that a witness will give. docs/ranking.md has more.

The priors here and in roster_levels.csv are model-authored, after the errors that studies of
witnesses report. `analytics.core.roster_fit` moves them towards a department's own drills.
Recorded race is not among the inputs.
"""

import csv
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from mugshots.core.looks import LOOKS
from mugshots.core.scale import BLANK, LOWEST
from retrieval.core.matrix import from_code, to_code
from retrieval.core.records import Codings, Photos

# The years and centimetres that each point of two default scales stands for.
SPANS = {
    "age": ((14, 25), (26, 35), (36, 45), (46, 55), (56, 85)),
    "height": ((140, 162), (163, 170), (171, 178), (179, 186), (187, 210)),
}
# Body mass index is cut into bands of one unit, and says this of the `build` scale.
_BMI = np.arange(16, 43)
_BUILD_OF_BMI = np.interp(_BMI, [16, 20, 25, 31, 42], [1.3, 1.9, 3.0, 4.1, 4.8])
# How far the roster moves a value that a coder, or else the photo model, has given.
_BESIDE_CODING, _BESIDE_PREDICTION = 0.2, 0.4

_TABLE = files(__package__).joinpath("roster_levels.csv").read_text(encoding="utf-8")


def level_of(key: str, span: tuple[int, int]) -> int:
    """The point of the `age` or `height` scale for a range in years or centimetres."""
    return LOWEST + sum(sum(span) / 2 >= low - 0.5 for low, _ in SPANS[key][1:])


@dataclass(frozen=True)
class Estimates:
    """How witnesses judge a quantity: they say pivot + bias + slope * (truth - pivot)."""

    pivot: float
    bias: float
    slope: float  # below 1, since estimates drift towards the ordinary
    spread: float

    def of(self, truth: NDArray[np.floating]) -> NDArray[np.floating]:
        return self.pivot + self.bias + self.slope * (truth - self.pivot)


@dataclass(frozen=True)
class Source:
    """One of the roster's columns, as evidence for one scale."""

    field: str  # one of LOOKS, or "weight"
    key: str
    # The answer to expect of each of `classes`, or 0 where that says nothing.
    levels: tuple[float, ...]

    def classes(self, photos: Photos) -> NDArray[np.integer]:
        """Each photo's word or band, shape (P,). Class 0 is the unknown."""
        if self.field in LOOKS:
            return photos.looks[:, list(LOOKS).index(self.field)]
        bmi = photos.weight_kg / (np.maximum(photos.height_cm, 1) / 100) ** 2
        band = np.rint(bmi).clip(_BMI[0], _BMI[-1]).astype(np.int64) - _BMI[0] + 1
        return band * ((photos.weight_kg > 0) & (photos.height_cm > 0))


def _prior_sources() -> tuple[Source, ...]:
    levels: dict[tuple[str, str], list[float]] = {}
    for row in csv.DictReader(_TABLE.splitlines()):
        words = LOOKS[row["field"]]
        for key, level in (term.split(":") for term in row["answers"].split()):
            own = levels.setdefault((row["field"], key), [0.0] * (len(words) + 1))
            own[words.index(row["word"]) + 1] = float(level)
    levels["weight", "build"] = [0.0, *_BUILD_OF_BMI.round(3).tolist()]
    return tuple(Source(field, key, tuple(own)) for (field, key), own in levels.items())


@dataclass(frozen=True)
class Errors:
    """How witnesses' words stand to the roster's."""

    wrong_sex: float = 0.02
    # Of the logarithm of the age, since errors grow with it: about 5 years at 32.
    log_age: Estimates = Estimates(pivot=3.4657, bias=0.0, slope=0.9, spread=0.15)
    height_cm: Estimates = Estimates(pivot=173.0, bias=0.0, slope=0.9, spread=6.0)
    # How often the mark that a witness names is on the person's record.
    mark_recorded: float = 0.6
    sources: tuple[Source, ...] = _prior_sources()


@dataclass(frozen=True)
class Roster:
    """The errors, for a catalogue. A scale is known by its key in the default catalogue."""

    keys: tuple[str, ...]
    errors: Errors = Errors()
    # The ledger position at which the errors were fitted, or 0 for the prior.
    fit: int = 0

    @cached_property
    def slots(self) -> dict[str, int]:
        return {key: slot for slot, key in enumerate(self.keys)}

    def expected(self, photos: Photos) -> dict[int, NDArray[np.float64]]:
        """By feature, the answer to expect from the roster alone, or 0. Each has shape (P,)."""
        said: dict[int, list[NDArray[np.float64]]] = {}
        for source in self.errors.sources:
            if source.key in self.slots:
                levels = np.array(source.levels)[source.classes(photos)]
                said.setdefault(self.slots[source.key], []).append(levels)
        return {
            slot: np.sum(each, axis=0) / np.maximum(np.count_nonzero(each, axis=0), 1)
            for slot, each in said.items()
        }

    def fold(self, codes: NDArray[np.uint8], photos: Photos, codings: Codings) -> None:
        """Move `codes`, shape (P, F), towards the roster, so that an answer is costed only once."""
        for slot, level in self.expected(photos).items():
            code = codes[:, slot]
            share = np.full(len(code), _BESIDE_PREDICTION)
            share[codings.photo[codings.values[:, slot] != BLANK]] = _BESIDE_CODING
            share[code == BLANK] = 1
            mixed = to_code(share * level + (1 - share) * from_code(code))
            codes[:, slot] = np.where(level > 0, mixed, code)
