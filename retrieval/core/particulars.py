"""Sex, age, height and marks: a byte for each photo, and what a witness's word costs each byte.

Every cost is finite, so none excludes anyone, and an unknown value costs the gallery's mean.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mugshots.core.marks import KINDS, PLACES
from mugshots.core.scale import BLANK, LOWEST
from retrieval.core.matrix import CODES
from retrieval.core.records import MARKS_RECORDED, UNKNOWN_DATE, Query
from retrieval.core.roster import SPANS, Estimates, Roster

# The columns. Each kind of mark then takes two, for five places each.
SEX, BORN, HEIGHT, _MARKS = range(4)
_PLACES_A_BYTE = 5
COLUMNS = _MARKS + 2 * len(KINDS)
# Above a byte's places, two bits say what else is recorded of that kind, and one that the list is
# complete.
_NO_OTHER, _IN_OTHER_BYTE, _UNPLACED = (state << _PLACES_A_BYTE for state in (1, 2, 3))
_COMPLETE = 128
# The code of someone born in 1970. Each code is a year.
_EPOCH_CODE = 120
YEAR = 365.2425

# Places that a witness and a booking officer may well name differently.
_NEIGHBOURS = ({"face", "head", "neck"}, {"chest", "abdomen"}, {"arm", "hand"}, {"leg", "foot"})
# What a mark next door, or at no stated place, costs beside having none.
_NEAR_MISS = 0.5
# The bounds, in nats, on what a recorded mark is worth.
_MARK_WORTH = 1.0, 5.0
# Scales that ask about marks: the kind, where they would be, and the answer that means one.
_MARK_SCALES = {"tattoos": ("tattoo", {"face", "head", "neck"}), "scars": ("scar", {"face"})}
_SEEN_FROM = 3
# Errors follow Student's t with these degrees of freedom, since a few estimates are far out.
DEGREES = 4

_BYTES = np.arange(CODES)


@dataclass(frozen=True)
class Clue:
    """One thing that the witness said, and its cost in nats against each code of a column."""

    topic: str  # "sex", "age", "height" or a kind of mark
    places: tuple[str, ...]  # of a mark
    # The feature whose answer said it, if it was not said outright.
    feature: int | None
    column: int
    misfit: NDArray[np.float64]  # (CODES,)
    # Codes that leave the matter open, and so cost the mean at most.
    open: NDArray[np.bool_]
    # These two depend on the gallery: what a misfit of 1 costs, and the mean cost.
    worth: float
    typical: float

    @property
    def costs(self) -> NDArray[np.float64]:
        costs = self.misfit * self.worth
        costs = np.where(self.open, np.minimum(costs, self.typical), costs)
        costs[BLANK] = self.typical
        return costs


def columns(
    facts: Mapping[str, NDArray], placed: NDArray[np.uint32], person: NDArray[np.int64]
) -> NDArray[np.uint8]:
    """The codes, shape (P, COLUMNS), of every photo of some people.

    `facts` has the fields of Photos. A mark on any searchable booking is its owner's, and so is
    a height where this booking has none.
    """
    _, owner = np.unique(person, return_inverse=True)

    def pooled(merge: np.ufunc, values: NDArray) -> NDArray:
        merged = np.zeros(len(owner), dtype=values.dtype)
        merge.at(merged, owner, values * facts["searchable"])
        return merged[owner]

    codes = np.zeros((len(person), COLUMNS), dtype=np.uint8)
    codes[:, SEX] = facts["sex"]
    born = (facts["born_from"].astype(np.int64) + facts["born_to"]) / 2
    year = (np.rint(born / YEAR) + _EPOCH_CODE).clip(1, CODES - 1)
    codes[:, BORN] = year * (facts["born_from"] != UNKNOWN_DATE)
    height = facts["height_cm"]
    codes[:, HEIGHT] = np.where(height, height, pooled(np.maximum, height))
    unplaced = pooled(np.bitwise_or, facts["marks"] & ~placed)
    placed = pooled(np.bitwise_or, placed)
    complete = _COMPLETE * (facts["marks"] & MARKS_RECORDED > 0)
    for column in range(COLUMNS - _MARKS):
        here, other = (_byte(placed, each) for each in (column, column ^ 1))
        anywhere = _byte(unplaced, column) | _byte(unplaced, column ^ 1)
        rest = np.where(anywhere, _UNPLACED, np.where(other, _IN_OTHER_BYTE, _NO_OTHER))
        codes[:, _MARKS + column] = here + rest + complete
    return codes * facts["searchable"][:, None]


def _byte(bits: NDArray[np.uint32], number: int) -> NDArray[np.uint32]:
    return bits >> number * _PLACES_A_BYTE & 2**_PLACES_A_BYTE - 1


def clues(
    roster: Roster, query: Query, shares: NDArray[np.float64], coded: NDArray[np.float64]
) -> list[Clue]:
    """All that the query says of these columns, outright or by an answer on a scale.

    `shares`, shape (COLUMNS, CODES), is each code's share of the photos that have one. `coded`,
    shape (F,), is the share of photos on which an answer is also set against a coder or the
    photo model.
    """
    said, errors, found = query.said, roster.errors, []

    def answer(key: str) -> int:
        return int(query.answers[roster.slots[key]]) if key in roster.slots else BLANK

    def weight(key: str) -> float:
        """Two comparisons of one impression share the witness's error, so this one yields."""
        return 1 - float(coded[roster.slots[key]]) / 2 if answer(key) else 1.0

    def add(topic: str, column: int, misfit: NDArray, worth: float, feature: int | None) -> None:
        typical = worth * float(shares[column] @ misfit)
        found.append(Clue(topic, (), feature, column, misfit, _BYTES == BLANK, worth, typical))

    if said.sex:
        add("sex", SEX, np.where(said.sex == _BYTES, 0.0, 1.0), -_log_odds(errors.wrong_sex), None)
    for key, column, given in (("age", BORN, said.age), ("height", HEIGHT, said.height_cm)):
        span = given or (answer(key) and SPANS[key][answer(key) - LOWEST])
        if not span or (column == BORN and query.incident == UNKNOWN_DATE):
            continue
        if column == BORN:
            years = np.maximum(query.incident / YEAR + _EPOCH_CODE - _BYTES, 1)
            costs = _estimate_costs(errors.log_age, np.log(years), *np.log(np.add(span, [0, 1])))
        else:
            costs = _estimate_costs(errors.height_cm, _BYTES.astype(np.float64), *span)
        add(key, column, costs, weight(key), None if given else roster.slots[key])

    marks: list[tuple[str, set[str], int | None]] = [
        (kind, {place} - {""}, None) for kind, place in said.marks
    ]
    for key, (kind, places) in _MARK_SCALES.items():
        named = any(each == kind and where <= places for each, where, _ in marks)
        if answer(key) >= _SEEN_FROM and not named:
            marks.append((kind, places, roster.slots[key]))
    for kind, places, feature in marks:
        column, misfit = mark_misfit(kind, places)
        # The rarer the mark, the more it says.
        odds = _log_odds(errors.mark_recorded) - _log_odds(shares[column] @ (misfit == 0))
        worth = float(np.clip(odds, *_MARK_WORTH))
        for key, (same, visible) in _MARK_SCALES.items():
            worth *= weight(key) if kind == same and places <= visible else 1
        # The mean takes an incomplete list as it stands. Over the known alone it would be nothing
        # where only the owners are known, and the mark would lift no one.
        typical = worth * float(shares[column] @ misfit)
        unsettled = (_BYTES & _COMPLETE == 0) | (misfit < 1)
        where = tuple(sorted(places))
        found.append(Clue(kind, where, feature, column, misfit, unsettled, worth, typical))
    return found


def _estimate_costs(
    estimates: Estimates, truth: NDArray[np.float64], low: float, high: float
) -> NDArray[np.float64]:
    """The middle of a wide range is all alike. A narrow one is an estimate of its centre."""
    slack = max((high - low - estimates.spread) / 2, 0)
    error = np.maximum(np.abs(estimates.of(truth) - (low + high) / 2) - slack, 0)
    return (DEGREES + 1) / 2 * np.log1p((error / estimates.spread) ** 2 / DEGREES)


def mark_misfit(kind: str, places: set[str]) -> tuple[int, NDArray[np.float64]]:
    """The column, and each code's misfit. `places` lie in one byte, or are empty for anywhere."""
    half = min(map(PLACES.index, places), default=0) // _PLACES_A_BYTE
    column = _MARKS + 2 * KINDS.index(kind) + half

    def at(wanted: set[str]) -> NDArray[np.bool_]:
        return _BYTES & sum(1 << PLACES.index(place) % _PLACES_A_BYTE for place in wanted) > 0

    if places:
        beside = {place for group in _NEIGHBOURS if group & places for place in group}
        has, near = at(places), at(beside) | (_BYTES & _UNPLACED == _UNPLACED)
    else:
        has = near = _BYTES & ~_COMPLETE > _NO_OTHER
    return column, np.where(has, 0.0, np.where(near, _NEAR_MISS, 1.0))


def _log_odds(share: float) -> float:
    share = np.clip(share, 1e-6, 1 - 1e-6)
    return float(np.log(share / (1 - share)))
