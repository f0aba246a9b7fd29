"""Telling a stranger from the same person, when both come under one ID or booking number.

Any one difference may be a marriage, an alias, a slip or a correction. Two are someone else.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from enum import IntEnum

from mugshots.core import keys
from mugshots.core.names import GENERATIONS

YEAR = 365.25
# How long ago a booking with no date may have been, in years.
UNDATED_SPAN = 10
GENERATION = 13 * YEAR
# Heights are often as the person gave them, so only a wider gap than this tells two people apart.
HEIGHT_SLACK_CM = 15


@dataclass(frozen=True, slots=True)
class Facts:
    """What one row, or one record, says of a person."""

    surname: str = ""
    given_names: str = ""
    sex: str = ""
    birth_date: date | None = None
    birth_year: int | None = None
    # As stated on the day of the booking.
    age: int | None = None
    booked_on: date | None = None
    race: str = ""
    height_cm: int | None = None


class _Name(IntEnum):
    SAME = 0
    # Spelt a little differently, shortened, or with a part added.
    NEAR = 1
    # One of surname and given name differs, and the other agrees.
    HALF = 2
    # The only one of them that can be compared differs.
    UNLIKE = 3
    OTHER = 4


def is_stranger(
    row: Facts, known: Iterable[Facts], *, today: date, same_booking: bool = False
) -> bool:
    """`known` is all that was said of one person. A fact differs if it agrees with none of it.

    With `same_booking`, the row claims to be the very booking that `known` describes.
    """
    known = list(known)
    name = min((n for one in known if (n := _compare_names(row, one)) is not None), default=None)
    sexes = {one.sex for one in known} & {"M", "F"}
    other_sex = bool(sexes) and row.sex in ("M", "F") and row.sex not in sexes
    gaps = [g for one in known if (g := _birth_gap(row, one, today, same_booking)) is not None]
    gap = min(gaps, default=0)
    births = {one.birth_date for one in known if one.birth_date}
    if births and row.birth_date:
        # A full date is better evidence than a year or an age that happens to fit.
        gap = min(abs(row.birth_date - born).days for born in births)
    days = {one.booked_on for one in known if one.booked_on} if same_booking else set()
    apart = min((abs(row.booked_on - day).days for day in days if row.booked_on), default=None)
    other_day = apart is not None and apart > 1 and row.birth_date not in births

    if name is None:
        return other_sex + bool(gap) + other_day > 1
    if other_sex:
        return name >= _Name.HALF or gap >= YEAR or (other_day and name == _Name.NEAR)
    if name == _Name.SAME:
        return False
    if name == _Name.NEAR:
        return gap >= GENERATION
    if name == _Name.HALF and gap and any(_slip(row.birth_date, born) for born in births):
        return False
    # Under a booking number, a wholly other name needs something else to vouch for it.
    unvouched = same_booking and name == _Name.OTHER and not gaps and apart is None
    other_looks = name == _Name.OTHER and row.birth_date not in births and _looks_differ(row, known)
    return bool(gap) or other_day or unvouched or other_looks


def _looks_differ(row: Facts, known: list[Facts]) -> bool:
    races = {one.race for one in known if one.race and row.race}
    gaps = [abs(one.height_cm - row.height_cm) for one in known if one.height_cm and row.height_cm]
    return bool(races and row.race not in races) or min(gaps, default=0) > HEIGHT_SLACK_CM


def alike(one: str, other: str) -> bool:
    """Whether two surnames, or two sets of given names, could be spellings of one."""
    return _compare(one, other, given=False) <= _Name.NEAR


def _compare_names(one: Facts, other: Facts) -> _Name | None:
    pairs = ((one.surname, other.surname, False), (one.given_names, other.given_names, True))
    parts = [_compare(a, b, given=given) for a, b, given in pairs if a and b]
    if not parts:
        return None
    if max(parts) <= _Name.NEAR:
        return max(parts)
    # Rosters disagree on which name comes first, and on where the surname begins.
    if _name_words(one) == _name_words(other):
        return _Name.SAME
    if len(parts) == 1:
        return _Name.UNLIKE
    return _Name.HALF if min(parts) <= _Name.NEAR else _Name.OTHER


def _compare(one: str, other: str, *, given: bool) -> _Name:
    if one == other or keys.folded(one) == keys.folded(other):
        return _Name.SAME
    a, b = _words(one), _words(other)
    same_suffix = GENERATIONS.intersection(a) == GENERATIONS.intersection(b)
    a, b = ([word for word in words if word not in GENERATIONS] or [""] for words in (a, b))
    if given and a[0] == b[0] and same_suffix:
        return _Name.SAME
    if given:
        shortened = a[0].startswith(b[0]) or b[0].startswith(a[0])
        near = shortened or a[0] in b or b[0] in a or _misspelt(a[0], b[0])
    else:
        near = {*a} <= {*b} or {*b} <= {*a} or _misspelt("".join(a), "".join(b))
    return _Name.NEAR if near else _Name.UNLIKE


def _words(name: str) -> list[str]:
    return [word for part in re.split(r"[\s,-]+", name) if (word := keys.folded(part))]


def _name_words(facts: Facts) -> list[str]:
    return sorted(_words(f"{facts.surname} {facts.given_names}"))


def _misspelt(one: str, other: str) -> bool:
    return SequenceMatcher(None, one, other).ratio() >= 0.75


def _slip(one: date | None, other: date) -> bool:
    """A wrong day, a wrong month, or the two the wrong way round."""
    if one is None or one.year != other.year:
        return False
    swapped = (one.day, one.month) == (other.month, other.day)
    return swapped or one.day == other.day or one.month == other.month


def _birth_gap(one: Facts, other: Facts, today: date, same_booking: bool) -> float | None:
    """The days by which their births must differ, if both say anything of it."""
    day = (one.booked_on or other.booked_on or today) if same_booking else None
    a, b = _born(one, day, today), _born(other, day, today)
    return max(a[0] - b[1], b[0] - a[1], 0) if a and b else None


def _born(facts: Facts, day: date | None, today: date) -> tuple[float, float] | None:
    """The first and last day on which they could have been born, as ordinals."""
    if facts.birth_date:
        return facts.birth_date.toordinal(), facts.birth_date.toordinal()
    if facts.birth_year:
        first = date(facts.birth_year, 1, 1).toordinal()
        return first, date(facts.birth_year, 12, 31).toordinal()
    if not facts.age:
        return None
    day = facts.booked_on or day
    last = (day or today).toordinal() - facts.age * YEAR
    # A stated age is often a difference of years alone, which is one too many before a birthday.
    return last - (1 if day else 1 + UNDATED_SPAN) * YEAR, last + YEAR - 2
