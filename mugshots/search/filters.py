"""Staff's filters on what is recorded of people. An unknown value never excludes anyone."""

from datetime import date, timedelta
from functools import lru_cache
from typing import Any, Self

from django.db.models import F, Q, Value
from django.db.models.functions import ExtractYear, Lower, Replace
from django.db.models.lookups import GreaterThan, In, Range

from ledger import registry
from ledger.refusals import Invalid
from mugshots.core import marks
from mugshots.core.births import years_before
from mugshots.core.limits import OLDEST
from mugshots.core.looks import LOOKS, in_words
from mugshots.importing.codes import CODES

RANGES = ("age", "height", "weight", "booked")
# By field, the values to choose from, with their labels.
CHOICES = {
    "sex": {"M": "Male", "F": "Female", "X": "Other"},
    "race": {
        "A": "Asian",
        "B": "Black",
        "H": "Hispanic",
        "I": "American Indian",
        "P": "Pacific Islander",
        "W": "White",
        "O": "Other",
    },
    **{field: {w: in_words(w).capitalize() for w in words} for field, words in LOOKS.items()},
}
CHOICES["facial_hair"]["yes"] = "Any"
MARK_CHOICES = {
    field: {word: word.capitalize() for word in words}
    for field, words in (("mark_kind", marks.KINDS), ("mark_place", marks.PLACES))
}
_SPELLINGS = {field: CODES[field] for field in CHOICES} | {"race": CODES["race"] | {"na": "I"}}


@lru_cache(4096)
def code_of(field: str, recorded: str) -> str:
    """Staff type race, hair and eyes as they like. An unfamiliar word is unknown, and gives ""."""
    return _SPELLINGS[field].get(recorded.lower().replace(" ", ""), "")


def fitting(field: str, wanted: str) -> set[str]:
    """The known values that pass. A roster may say only that there is facial hair of some kind."""
    if field != "facial_hair" or wanted == "none":
        return {wanted}
    return set(CHOICES[field]) - {"none"} if wanted == "yes" else {wanted, "yes"}


class PeopleFilters(registry.Value):
    """Ranges include both ends. Age is today's, height is in cm, and weight is in kg."""

    sex: str = ""
    race: str = ""
    age_from: int | None = None
    age_to: int | None = None
    height_from: int | None = None
    height_to: int | None = None
    weight_from: int | None = None
    weight_to: int | None = None
    hair: str = ""
    eyes: str = ""
    build: str = ""
    complexion: str = ""
    facial_hair: str = ""
    glasses: str = ""
    mark_kind: str = ""
    mark_place: str = ""
    booked_from: date | None = None
    booked_to: date | None = None

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def checked(self) -> Self:
        for name in RANGES:
            low, high = self.ends(name)
            if low and high and low > high:
                raise Invalid("This range ends before it starts.", field=f"{name}_to")
        return self

    def ends(self, name: str) -> tuple[Any, Any]:
        return getattr(self, f"{name}_from"), getattr(self, f"{name}_to")

    @property
    def chosen(self) -> dict[str, str]:
        return {field: getattr(self, field) for field in CHOICES if getattr(self, field)}

    @property
    def mark_bits(self) -> int:
        """Any one of these will do. 0 if there is no filter on marks."""
        if not (self.mark_kind or self.mark_place):
            return 0
        kinds = [self.mark_kind] if self.mark_kind else marks.KINDS
        return marks.bits((kind, self.mark_place) for kind in kinds)

    def born(self, today: date) -> tuple[date, date] | None:
        """Someone is `age_to` until the day before their next birthday."""
        if not any(self.ends("age")):
            return None
        first = years_before(today, (self.age_to or OLDEST) + 1) + timedelta(days=1)
        return first, years_before(today, self.age_from or 0)

    def offenders(self, today: date, path: str = "") -> Q:
        """What bears on the record itself, which is all there is of someone with no booking."""
        passes = self._choices(path, "sex", "race")
        if born := self.born(today):
            day, year = f"{path}birth_date", f"{path}birth_year"
            in_year = _within(year, born[0].year, born[1].year)
            passes &= Q((f"{day}__range", born)) | (Q((day, None)) & in_year)
        return passes

    def bookings(self, today: date) -> Q:
        """A person passes if one of their bookings does."""
        passes = self.offenders(today, "offender__") & self._choices("", *LOOKS)
        passes &= _within("height_cm", *self.ends("height"))
        passes &= _within("weight_kg", *self.ends("weight"))
        passes &= _within("booked_on", *self.ends("booked"))
        if self.mark_bits:
            has: GreaterThan = GreaterThan(F("mark_bits").bitand(self.mark_bits), 0)
            passes &= Q(has) | Q(marks_checked=False)
        if born := self.born(today):
            # A stated age puts the birth in this year or the one before.
            year = ExtractYear("booked_on") - F("age")
            stated: Range = Range(year, (born[0].year, born[1].year + 1))
            no_birth = Q(offender__birth_date=None, offender__birth_year=None)
            passes &= ~no_birth | Q(age=None) | Q(booked_on=None) | Q(stated)
        return passes

    def _choices(self, path: str, *fields: str) -> Q:
        passes = Q()
        for field in self.chosen.keys() & fields:
            fit = fitting(field, self.chosen[field])
            others = [word for word, code in _SPELLINGS[field].items() if code not in fit]
            passes &= ~Q(In(Replace(Lower(path + field), Value(" ")), others))
        return passes


def _within(column: str, low: Any, high: Any) -> Q:
    ends = [(f"{column}__{end}", at) for end, at in (("gte", low), ("lte", high)) if at]
    return Q(*ends) | Q((column, None)) if ends else Q()
