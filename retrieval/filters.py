"""An investigator's filters, and their translation into the ranking code's terms."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any, Self

from accounts import customs
from ledger.refusals import Invalid
from ledger.registry import Value
from mugshots.core import marks
from mugshots.core.births import years_before
from mugshots.events.records import Mark
from retrieval.core.records import UNKNOWN_DATE, Filters, SexCode

LABELS = {
    "sex": "Sex",
    "born": "Age at the incident",
    "height_cm": "Height",
    "booked": "Booking date",
    "marks": "Scars, marks and tattoos",
}


class SearchFilters(Value):
    """Ranges include both ends. An unknown value never excludes anyone."""

    sex: str = ""
    age_from: int | None = None
    age_to: int | None = None
    height_from: int | None = None
    height_to: int | None = None
    booked_from: date | None = None
    booked_to: date | None = None
    marks: tuple[Mark, ...] = ()

    def checked(self) -> Self:
        for name in ("age", "height", "booked"):
            low, high = getattr(self, f"{name}_from"), getattr(self, f"{name}_to")
            if low is not None and high is not None and low > high:
                raise Invalid("This range ends before it starts.", field=f"{name}_to")
        return self

    def on(self, incident: date) -> Filters:
        """Someone is `age_to` until the day before their next birthday."""
        oldest = youngest = None
        if self.age_to is not None:
            oldest = day_number(years_before(incident, self.age_to + 1) + timedelta(days=1))
        if self.age_from is not None:
            youngest = day_number(years_before(incident, self.age_from))
        first, last = (
            day_number(day) if day else None for day in (self.booked_from, self.booked_to)
        )
        return Filters(
            sex={"M": SexCode.MALE, "F": SexCode.FEMALE}.get(self.sex, SexCode.UNKNOWN),
            born=(oldest, youngest),
            height_cm=(self.height_from, self.height_to),
            booked=(first, last),
            marks=tuple(marks.bits([(mark.kind, mark.place)]) for mark in self.marks),
        )

    def in_words(self) -> str:
        usual = customs.current()
        parts = [
            {"M": "male", "F": "female"}.get(self.sex, ""),
            _span("aged", str, self.age_from, self.age_to),
            _span("height", usual.height, self.height_from, self.height_to),
            _span("booked", usual.day, self.booked_from, self.booked_to),
            *(f"a {m.kind} on the {m.place}" if m.place else f"a {m.kind}" for m in self.marks),
        ]
        return "; ".join(filter(None, parts)) or "none"


def day_number(day: date | None) -> int:
    return (day - date(1970, 1, 1)).days if day else int(UNKNOWN_DATE)


def _span(name: str, shown: Callable[[Any], str], low: object, high: object) -> str:
    given = (("from", low), ("to", high))
    ends = [f"{word} {shown(end)}" for word, end in given if end is not None]
    return " ".join([name, *ends]) if ends else ""
