"""The terms by which people are found: a letter for the kind, then a plain word or a number.

Stored entries hold these, so a change here needs a migration that rebuilds the index.
"""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from zlib import crc32

from mugshots.core.names import plain

SURNAME, GIVEN, OTHER_NAME, TEXT = WORD_KINDS = "sgot"
NAME_KINDS = SURNAME + GIVEN + OTHER_NAME
# The first letters of a name. So short a beginning would stand for thousands of words.
SURNAME_START, GIVEN_START = "cb"
START_LENGTHS = (1, 2, 3)
NUMBER, NUMBER_END, BIRTH_DATE = "ned"
# A descriptor's letter alone says that it is unknown.
DESCRIPTORS = {
    "sex": "S",
    "race": "R",
    "hair": "H",
    "eyes": "E",
    "build": "B",
    "complexion": "C",
    "facial_hair": "F",
    "glasses": "G",
}
MARK = "M"
# Stands for every unknown of someone with no booking.
UNBOOKED = "U"

_LONGEST = 40
_MOST_JOINED = 4
_MOST_BANDS = 12
_BETWEEN = re.compile(r"[^\w\u0300-\u036f]+|_")
_APOSTROPHES = re.compile("['’‘`´ʼ]")
_LAST_DIGITS = re.compile(r"\d{4,}$")


@dataclass(frozen=True, eq=False)
class Bands:
    """A quantity in bands of several widths, so that a few terms cover any range."""

    kind: str
    widths: tuple[int, ...]
    # Whatever lies beyond these shares their bands.
    least: int
    most: int

    def term(self, value: int, width: int) -> str:
        return f"{self.kind}{width}.{min(max(value, self.least), self.most) // width}"

    @lru_cache(2**15)  # noqa: B019  There are only the four below.
    def terms(self, value: int | None) -> frozenset[str]:
        return frozenset([self.term(value, w) for w in self.widths] if value else [self.kind])

    def covering(self, low: int | None, high: int | None) -> set[str]:
        """The end bands may reach past the range."""
        low = min(max(low or 0, self.least), self.most)
        high = min(max(high or self.most, self.least), self.most)
        fine_enough = (width for width in self.widths if high - low < width * _MOST_BANDS)
        width = next(fine_enough, self.widths[-1])
        return {self.term(value, width) for value in (*range(low, high, width), high)}


BORN = Bands("Y", (1, 8), 1850, 2200)
HEIGHT = Bands("L", (4,), 140, 210)
WEIGHT = Bands("W", (8,), 40, 160)
BOOKED = Bands("D", (4, 64, 1024), date(1970, 1, 1).toordinal(), date.max.toordinal())


def word_of(text: str) -> str:
    """Without case, accents or punctuation, and short enough for an index."""
    return _shortened(plain(text))


def _shortened(word: str) -> str:
    return word if len(word) <= _LONGEST else f"{word[:32]}{crc32(word.encode()):x}"


def words_in(text: str) -> list[str]:
    """O'Brien is one word, and Garcia-Lopez is two."""
    return list(filter(None, map(word_of, _BETWEEN.split(_APOSTROPHES.sub("", text)))))


@lru_cache(2**15)
def name_terms(kind: str, name: str) -> frozenset[str]:
    """Each word, and neighbours joined: DE LA CRUZ is also written DELACRUZ."""
    parts = list(filter(None, map(word_of, _BETWEEN.split(name))))
    found = {kind + part for part in parts}
    for length in range(2, min(len(parts), _MOST_JOINED) + 1):
        runs = (parts[at : at + length] for at in range(len(parts) - length + 1))
        found.update(kind + word_of("".join(run)) for run in runs)
    start = SURNAME_START if kind == SURNAME else GIVEN_START
    for word in words_in(name) if len(parts) > 1 else parts:
        found.update([start + word[:length] for length in START_LENGTHS])
    return frozenset(found)


@lru_cache(2**15)
def text_terms(text: str) -> frozenset[str]:
    return frozenset(TEXT + word for word in words_in(text))


def number_term(kind: str, number: str) -> str:
    """Spreadsheets drop leading zeros."""
    return kind + _shortened(plain(number).lstrip("0"))


def number_terms(number: str) -> frozenset[str]:
    """People quote 2024-001234 as 1234."""
    found = {number_term(NUMBER, number)}
    if (last := _LAST_DIGITS.search(number)) and last.start():
        found.add(number_term(NUMBER_END, last[0]))
    return frozenset(found)


def birth_term(day: date) -> str:
    return f"{BIRTH_DATE}{day.toordinal()}"
