"""Sex, age and recorded race as groups of people, none of them small enough to point at anyone."""

from collections.abc import Container, Mapping

from django.db.models import DateField, F, Func, IntegerField
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce

from analytics.sql_aggregates import band

SMALLEST = 10
ATTRIBUTES = {"sex": "sex", "age": "age", "race": "recorded race"}
AGES = {0: "Under 25", 25: "25 to 34", 35: "35 to 44", 45: "45 and over"}
UNRECORDED, SMALLER = "Not recorded", "Smaller groups"
_SEXES = {"F": "Female", "M": "Male", "X": "Other"}


def group_columns(person: str, day: Combinable) -> tuple[Combinable, ...]:
    """What `groups_of` takes, for an offender on that day. `person` is a prefix, as "picked__"."""
    midyear = Func(f"{person}birth_year", 7, 1, function="make_date", output_field=DateField())
    born = Coalesce(f"{person}birth_date", midyear)
    days = Func(day, born, function="", arg_joiner=" - ", output_field=IntegerField())
    age_band = band(days, [round(years * 365.25) for years in list(AGES)[1:]]) + 1
    return F(f"{person}sex"), age_band, F(f"{person}race")


def groups_of(sex: str | None, age_band: int | None, race: str | None) -> dict[str, str]:
    """Race is free text, so spacing and capitals do not make another group."""
    return {
        "sex": _SEXES.get(sex or "", UNRECORDED),
        "age": UNRECORDED if age_band is None else list(AGES.values())[age_band],
        "race": " ".join((race or "").split()).title() or UNRECORDED,
    }


def disclosed(groups: Mapping[str, str], large: Mapping[str, Container[str]]) -> dict[str, str]:
    return {name: group if group in large[name] else SMALLER for name, group in groups.items()}
