"""Dates as people type them. Whether the day or the month comes first is settled by the file."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

from ledger.refusals import Invalid

Order = Literal["dmy", "mdy"]
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_TIME = re.compile(r"(?:[\s,]+(?:at\s+)?|(?<=\d)t)\d{1,2}[:h]\d\d.*$|(?<=\d{4})\s\d{4}(?:\d\d)?$")
# A short cut for the commonest form, which the general reading would also give.
_USUAL = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})(?: \d\d?:\d\d.*)?")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_PART = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d_]+)")
_EXCEL_EPOCH = date(1899, 12, 30)
# A typing slip or two must not make a long file unreadable.
_STRAY_SHARE = 0.02


@dataclass(frozen=True)
class Typed:
    year: int
    # As month and day, unless `unordered`: then simply the first and second.
    first: int
    second: int
    unordered: bool = False

    def on(self, order: Order | None, latest: date) -> date:
        """A two-digit year is the last one that is not after `latest`."""
        swap = self.unordered and order == "dmy"
        month, day = (self.second, self.first) if swap else (self.first, self.second)
        year = self.year
        if year < 100:
            year += latest.year // 100 * 100
            year -= 100 * ((year, month, day) > (latest.year, latest.month, latest.day))
        return date(year, month, day)


@lru_cache(2**15)
def typed(text: str) -> Typed | None:
    if usual := _USUAL.fullmatch(text):
        return Typed(int(usual[3]), int(usual[1]), int(usual[2]), unordered=True)
    text = _WEEKDAY.sub("", _TIME.sub("", text[:60].lower()))
    if re.fullmatch(r"[0-5]\d{4}(?:[.,]\d+)?", text):
        serial = _EXCEL_EPOCH + timedelta(days=int(text[:5]))
        return Typed(serial.year, serial.month, serial.day)
    found = _PART.findall(text)
    numbers = [number for number, _ in found if number]
    words = [word for _, word in found if word and word != "of"]
    if len(words) == 1 and len(numbers) == 2 and len(words[0]) >= 3:
        month = next((n for n, name in enumerate(_MONTHS, 1) if name.startswith(words[0])), 0)
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return Typed(int(year), month, int(day)) if month and len(year) in (2, 4) else None
    if len(numbers) == 1 and len(digits := numbers[0]) in (8, 12, 14):
        leading = digits[:2] in ("19", "20") and digits[4:6] <= "12"
        numbers = (
            [digits[:4], digits[4:6], digits[6:8]]
            if leading
            else [digits[:2], digits[2:4], digits[4:8]]
        )
    if words or len(numbers) != 3:
        return None
    a, b, c = map(int, numbers)
    if len(numbers[0]) == 4:
        return Typed(a, b, c)
    return Typed(c, a, b, unordered=True) if len(numbers[2]) in (2, 4) else None


@dataclass
class Evidence:
    """What one column says about its order."""

    header: str
    votes: Counter[Order] = field(default_factory=Counter)
    examples: dict[Order | None, tuple[int, str]] = field(default_factory=dict)

    def note(self, row: int, text: str) -> None:
        found = typed(text)
        if not (found and found.unordered and found.first != found.second):
            return
        low, high = sorted((found.first, found.second))
        if 1 <= low <= 12 and high <= 31:
            order: Order | None = None if high <= 12 else "dmy" if found.first > 12 else "mdy"
            self.examples.setdefault(order, (row, text))
            if order:
                self.votes[order] += 1

    def verdict(self) -> Order | None:
        if len(self.votes) == 2 and min(self.votes.values()) > _STRAY_SHARE * self.votes.total():
            (row, text), (other_row, other) = self.examples["dmy"], self.examples["mdy"]
            raise _unsure(
                f"“{self.header}” has the day first in row {row} ({text}) "
                f"but the month first in row {other_row} ({other})."
            )
        if self.votes:
            return self.votes.most_common()[0][0]
        stated = re.search(r"\b(?:(dd?)\W?mm?|mm?\W?dd?)\W?yy", self.header.lower())
        return ("dmy" if stated[1] else "mdy") if stated else None


def orders(columns: Mapping[str, Evidence]) -> dict[str, Order | None]:
    """A column that cannot tell follows the others."""
    own = {name: evidence.verdict() for name, evidence in columns.items()}
    shared = next(filter(None, own.values()), None)
    for evidence in columns.values():
        if shared is None and None in evidence.examples:
            row, text = evidence.examples[None]
            raise _unsure(
                f"The dates are ambiguous: {text} (row {row}, “{evidence.header}”) "
                "could have the day or the month first."
            )
    return {name: order or shared for name, order in own.items()}


def _unsure(problem: str) -> Invalid:
    return Invalid(f"{problem} Give the day and month order.", field="date_order")
