"""The age at booking, from whatever a row says of it. Doubt counts towards the younger age.

A juvenile is kept out of searches by this age, or by a birth date with a booking date.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from mugshots.core.births import age_on
from mugshots.core.limits import ADULT_AGE, OLDEST, YOUNGEST
from mugshots.importing import codes, dates

FIELDS = frozenset({"age", "current_age", "juvenile"})
_AGE = re.compile(
    r"(?:(?:aged?|about|approx|circa|c|ca)\W*|~\s*)?0*(\d{1,3})(?:[.,]\d+|\s*[½¼¾]|\s\d/\d)?"
    r"[\s-]*(?:(?:y|yo|y/o|y\.o|yoa|yrs?|years?|años)\.?(?:[\s-]old| of age)?"
    r"(?:[\s,]*(?:and )?\d+\s*(?:m|mos?|mths?|months?|d|days?)\.?)*)?\.?"
)
_BELOW = re.compile(r"(?:<|under|below|less than|younger than|u)\s*-?(\d\d)\b")
_YES = ("y", "yes", "t", "true", "1", "1.0", "-1", "x")
_DENIED = re.compile(r"\b(?:no|non|not)\b")
_JUVENILE_WORDS = re.compile(
    r"^j$|\b(?:juv\w*|minor|child|youth|underage|(?:thir|four|fif|six|seven)teen|twelve|eleven)\b"
)

# The earliest and the latest day that it could be.
Span = tuple[date, date]


def _stated(text: str) -> int:
    """Whole years, so that 17.9 is 17. An unreadable one raises ValueError."""
    if re.fullmatch(r"\d[.,]\d+[eE]\+0?\d", text):
        text = str(float(text.replace(",", ".")))
    found = _AGE.fullmatch(text.lower())
    if not (found and YOUNGEST <= int(found[1]) <= OLDEST):
        raise ValueError
    return int(found[1])


def _suggests_juvenile(text: str) -> bool:
    """Also by what is not a plain age: "JUV", "under 18", "16-18", "17?"."""
    text = text.lower()
    if plain := _AGE.fullmatch(text):
        return YOUNGEST <= int(plain[1]) < ADULT_AGE
    if below := _BELOW.match(text):
        return int(below[1]) <= ADULT_AGE
    # ANSI/NIST writes the range from 15 to 17 as 1517.
    if number := re.match(r"\D*(\d(?=\s*(?:-|–|to))|(?!00)\d\d)(?:\d\d)?(?!\d)", text):
        return int(number[1]) < ADULT_AGE
    return bool(_JUVENILE_WORDS.search(text)) and not _DENIED.search(text)


def _marks_juvenile(text: str) -> bool:
    """For a column that says whether the person is one."""
    return text.lower() in _YES or _suggests_juvenile(text)


def year_span(year: int) -> Span:
    return date(year, 1, 1), date(year, 12, 31)


def exact(span: Span | None) -> date | None:
    return span[0] if span and span[0] == span[1] else None


def one_year(span: Span) -> bool:
    return span[0].year == span[1].year


@dataclass
class AgeAtBooking:
    """The dates come before a stated age, but nothing overrules a sign of a juvenile."""

    born: Span | None
    booked: Span | None
    today: date
    # When the file's ages were worked out, if that was not at booking.
    stated_on: date | None
    # Takes a field, its text, and what there is to say of it.
    flag: Callable[[str, str, str], None]

    def settled(self, said: Mapping[str, Sequence[str]]) -> int | None:
        """`said` holds the values of each of FIELDS, from all of the booking's rows."""
        age = self._from("age", said["age"], self.stated_on)
        age = age or self._from("current_age", said["current_age"], self.today)
        if age and age < ADULT_AGE:
            return age
        return self._by_dates_that_are_lost() or self._by_label(said) or age

    def _from(self, name: str, texts: Sequence[str], stated_on: date | None) -> int | None:
        found = []
        for text in texts:
            try:
                found.append(_stated(text))
            except ValueError:
                if not (codes.says_nothing(text) or _suggests_juvenile(text)):
                    self.flag(name, text, "could not be read")
        if not (found and self.booked):
            return min(found, default=None)
        if self.born:
            return self._beside_dates(name, min(found), self.born, self.booked, bool(stated_on))
        if stated_on and self.booked[0] < stated_on:
            return self._counted_back(name, min(found), age_on(stated_on, self.booked[0]))
        return min(found)

    def _beside_dates(
        self, name: str, age: int, born: Span, booked: Span, is_later: bool
    ) -> int | None:
        lowest, highest = age_on(booked[0], born[1]), age_on(booked[1], born[0])
        if lowest <= age <= highest and not (is_later and lowest < ADULT_AGE <= age):
            return age
        if age < min(lowest, ADULT_AGE):
            self.flag(name, str(age), "is lower than the dates make it")
            return age
        known = lowest if YOUNGEST <= lowest == highest else None
        if not (known and lowest <= age <= age_on(self.today, born[0])):
            self.flag(name, str(age), "does not fit the dates, which were used instead")
        return known

    def _counted_back(self, name: str, age: int, whole_years: int) -> int | None:
        lowest = max(age - whole_years - 1, YOUNGEST)
        if lowest < ADULT_AGE:
            self.flag(name, str(age), f"is a later age. At booking it could be as low as {lowest}")
            return lowest
        if whole_years:
            self.flag(name, str(age), "is a later age, so the age at booking is not known")
            return None
        return age

    def _by_dates_that_are_lost(self) -> int | None:
        """A date that is in doubt is not stored, so the age must carry what it shows."""
        born, booked = self.born, self.booked
        if not born or (one_year(born) and (not booked or exact(booked))):
            return None
        lowest = max(age_on(booked[0] if booked else self.today, born[1]), YOUNGEST)
        if lowest >= ADULT_AGE:
            return None
        self.flag("age", str(lowest), "is the lowest that the dates allow")
        return lowest

    def _by_label(self, said: Mapping[str, Sequence[str]]) -> int | None:
        if self.born and self.booked and age_on(self.booked[1], self.born[0]) < ADULT_AGE:
            return None
        for name in sorted(FIELDS):
            says = _marks_juvenile if name == "juvenile" else _suggests_juvenile
            for text in filter(says, said[name]):
                self.flag(
                    name, text, f"suggests a juvenile, so the age is taken as {ADULT_AGE - 1}"
                )
                return ADULT_AGE - 1
        return None


@dataclass
class AgeClues:
    """Whether a column of ages was worked out when the file was made, and not at booking."""

    compared: int = 0
    later: int = 0
    # The last year in which one of those ages was reached.
    year: int = 0

    def note(self, age: str, birth: str, booking: str, today: date) -> None:
        born, booked = dates.year_in(birth, today), dates.year_in(booking, today)
        try:
            reached = born + _stated(age) if born and booked else 0
        except ValueError:
            return  # The row's own reading flags it.
        self.compared += bool(reached)
        if booked < reached <= today.year:
            self.later, self.year = self.later + 1, max(self.year, reached)

    def stated_on(self, today: date) -> date | None:
        """The latest day on which the file can have been made. None for ages at booking."""
        if self.later <= dates.STRAY_SHARE * self.compared:
            return None
        return min(today, date(self.year + 1, 12, 31))
