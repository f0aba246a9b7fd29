"""Dates as people type them. Whether the day or the month comes first is settled by the file."""

import re
from bisect import insort
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from ledger.refusals import Invalid

Order = Literal["dmy", "mdy"]
# Jail systems put 1 January 1900 where they know no date.
EARLIEST = date(1900, 1, 2)
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
# After a whole date, whatever follows the time can go with it.
_TIME_TO_END = re.compile(
    r"(?:[\s,]+(?:at\s+)?|(?<=\d)t)\d\d?[:h]\d\d.*$|(?<=\d{4})\s\d{4}(?:\d\d)?$"
)
_ZONE = r"(?:z|utc|gmt|[a-z]{1,2}[sd]t|[cew]et)\b"
_HALF = r"[ap]\.?m\b\.?"
# A time of day, before, after or in the middle of the date.
_TIME = re.compile(
    # 09:41:07, perhaps joined to the date by T or a colon
    r"(?:(?:(?<=\d):(?=\d\d:\d\d:)|(?<=\d)t|\bat\s+|(?<![\d:]))"
    r"\d\d?[:h]\d\d(?::\d\d(?:[.,:]\d+)?)?"
    # 09.41.07, only after enough text to be a date
    rf"|(?<=\d)[\s-]+\d\d?\.\d\d(?:\.\d\d(?:\.\d+)?)?(?=\s*(?:{_HALF}|{_ZONE}|$))(?<=.{{11}})"
    # 9 AM, or T094107
    rf"|(?:\bat\s+)?\b\d\d?(?=\s*{_HALF})|(?<=\d)t\d{{4}}(?:\d\d)?)"
    # Then PM, a zone and an offset
    rf"\s*(?:{_HALF}|hrs?\b|hours\b|h\b)?\s*(?:{_ZONE})?(?:\s*[+-]\d\d(?::?\d\d)?(?![\d/.-]))?"
)
# Military time, such as 0941, beside a date that is whole without it.
_WHOLE = (
    r"\d{1,4}[/.-]\w{1,3}[/.-]\d{2,4}|\d{5,8}|\d\d? ?[a-z]{3,9},? ?\d{4}|[a-z]{3,9} \d\d?,? \d{4}"
)
_MILITARY = r"\d{3,4}(?:\d\d)?(?:\s*(?:hrs?|hours|h))?"
_BESIDE_TIME = re.compile(rf"({_WHOLE})[\s,@]+(?:at\s+)?{_MILITARY}|{_MILITARY}[\s,]+({_WHOLE})")
# A short cut for the commonest form, which the general reading would also give.
_USUAL = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})(?: \d\d?:\d\d.*)?")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
_PART = re.compile(r"(\d+)(?:st|nd|rd|th)?|([^\W\d_]+)")
_EXCEL_EPOCH = date(1899, 12, 30)
# Five or six digits are a spreadsheet's count of days, or a date without separators.
_SHORT = re.compile(r"(\d{5,6})(?:[.,](\d+))?")
_FORMS = ("serial", "mdy", "dmy", "ymd")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?=(?:\d{4}|\d\d)?(?!\d))")
# A typing slip or two must not make a long file unreadable.
STRAY_SHARE = 0.02


@dataclass(frozen=True)
class DateParts:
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


@dataclass(frozen=True)
class DateStyle:
    """How one column's dates are written."""

    order: Order | None
    # The forms that its five and six digits could have.
    forms: tuple[str, ...]

    def days(self, text: str, latest: date) -> list[date]:
        """Every day that the text could mean, up to `latest`."""
        found: list[date] = []
        for each in [whole] if (whole := typed(text)) else _short(text, self.forms).values():
            try:
                day = each.on(self.order, latest)
            except (ValueError, OverflowError):
                continue
            if EARLIEST <= day <= latest and day not in found:
                insort(found, day)
        return found


def year_in(text: str, today: date) -> int:
    """The year, even of a date that cannot be read as a whole. 0 if there is none."""
    if (found := typed(text)) and found.year < 100:
        return DateParts(found.year, 1, 1).on(None, today).year
    if found and 1900 < found.year <= today.year:
        return found.year
    years = [] if _SHORT.fullmatch(text) else map(int, _YEAR.findall(text))
    return max((year for year in years if 1900 < year <= today.year), default=0)


def _without_time(text: str) -> str:
    text = _WEEKDAY.sub("", _TIME.sub(" ", text[:60].lower()).lstrip()).strip(" ,@_")
    beside = _BESIDE_TIME.fullmatch(text)
    return beside[1] or beside[2] if beside else text


def _short(text: str, forms: Sequence[str]) -> dict[str, DateParts]:
    """What five or six digits are in each of the forms that they fit."""
    if not (found := _SHORT.fullmatch(_without_time(text))):
        return {}
    digits, fits = found[1], {}
    if len(digits) == 5 and "0" < digits[0] < "5":
        day = _EXCEL_EPOCH + timedelta(days=int(digits))
        fits["serial"] = DateParts(day.year, day.month, day.day)
    if not int(found[2] or 0):
        # A spreadsheet drops the leading zero.
        a, b, c = (int(digits.zfill(6)[at : at + 2]) for at in (0, 2, 4))
        for form, parts in {"mdy": (c, a, b), "dmy": (c, b, a), "ymd": (a, b, c)}.items():
            with suppress(ValueError):
                date(2000 + parts[0], *parts[1:])
                fits[form] = DateParts(*parts)
    return {form: fits[form] for form in forms if form in fits}


@lru_cache(2**15)
def typed(text: str) -> DateParts | None:
    """None also for five or six digits, which only their column can explain."""
    if usual := _USUAL.fullmatch(text):
        return DateParts(int(usual[3]), int(usual[1]), int(usual[2]), unordered=True)
    text = text[:60].lower()
    return _alone(_WEEKDAY.sub("", _TIME_TO_END.sub("", text))) or _alone(_without_time(text))


def _alone(text: str) -> DateParts | None:
    text = re.sub(r"^(\d{7,})[.,]0+$", r"\1", text)
    if re.fullmatch(r"1[0-8]\d{8}(?:\d{3})?", text):
        day = datetime.fromtimestamp(int(text[:10]), UTC)
        return DateParts(day.year, day.month, day.day)
    if re.fullmatch(r"\d{3}(?:19|20)\d\d", text):
        # A spreadsheet dropped the leading zero.
        text = f"0{text}"
    found = _PART.findall(text)
    numbers = [number for number, _ in found if number]
    words = [word for _, word in found if word and word != "of"]
    if len(words) == 1 and len(numbers) == 2 and len(words[0]) >= 3:
        month = next((n for n, name in enumerate(_MONTHS, 1) if name.startswith(words[0])), 0)
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        return DateParts(int(year), month, int(day)) if month and len(year) in (2, 4) else None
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
        return DateParts(a, b, c)
    return DateParts(c, a, b, unordered=True) if len(numbers[2]) in (2, 4) else None


@dataclass
class DateClues:
    """What one column says about how its dates are written."""

    header: str
    votes: Counter[Order] = field(default_factory=Counter)
    examples: dict[Order | None, tuple[int, str]] = field(default_factory=dict)
    # How many of its five and six digits fit each form.
    fits: Counter[str] = field(default_factory=Counter)

    def note(self, row: int, text: str) -> None:
        found = typed(text)
        if text and not found:
            self.fits.update(_short(text, _FORMS).keys())
        if not (found and found.unordered and found.first != found.second):
            return
        low, high = sorted((found.first, found.second))
        if 1 <= low <= 12 and high <= 31:
            order: Order | None = None if high <= 12 else "dmy" if found.first > 12 else "mdy"
            self.examples.setdefault(order, (row, text))
            if order:
                self.votes[order] += 1

    def verdict(self) -> Order | None:
        if len(self.votes) == 2 and min(self.votes.values()) > STRAY_SHARE * self.votes.total():
            (row, text), (other_row, other) = self.examples["dmy"], self.examples["mdy"]
            raise _unsure(
                f"“{self.header}” has the day first in row {row} ({text}) "
                f"but the month first in row {other_row} ({other})."
            )
        if self.votes:
            return self.votes.most_common()[0][0]
        stated = re.search(r"\b(?:(dd?)\W?mm?|mm?\W?dd?)\W?yy", self.header.lower())
        return ("dmy" if stated[1] else "mdy") if stated else None

    def forms(self, order: Order | None) -> tuple[str, ...]:
        """Those that fit the most values, unless the header says which."""
        if stated := re.search(r"mmddyy|ddmmyy|yymmdd", self.header.lower()):
            return (stated[0][::2],)
        allowed = [form for form in _FORMS if order is None or form in (order, "serial", "ymd")]
        most = max(self.fits[form] for form in allowed)
        return tuple(form for form in allowed if self.fits[form] == most)


def styles(columns: Mapping[str, DateClues], given: Order | None) -> dict[str, DateStyle]:
    """One program wrote all the columns, so one that leaves no doubt settles the others."""
    orders = dict.fromkeys(columns, given) if given else _orders(columns)
    forms = {name: evidence.forms(orders[name]) for name, evidence in columns.items()}
    sure = {some[0] for some in forms.values() if len(some) == 1}
    return {
        name: DateStyle(orders[name], tuple(form for form in some if form in sure) or some)
        for name, some in forms.items()
    }


def _orders(columns: Mapping[str, DateClues]) -> dict[str, Order | None]:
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
