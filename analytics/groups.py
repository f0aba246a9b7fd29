"""Sex, age and recorded race as groups of people, none of them small enough to point at anyone."""

from collections.abc import Container, Mapping

SMALLEST = 10
ATTRIBUTES = {"sex": "sex", "age": "age", "race": "recorded race"}
AGES = {0: "Under 25", 25: "25 to 34", 35: "35 to 44", 45: "45 and over"}
UNRECORDED, SMALLER = "Not recorded", "Smaller groups"
_SEXES = {"F": "Female", "M": "Male", "X": "Other"}


def age_band(day: str, person: str) -> str:
    """SQL for the index in AGES of that person's age on that day."""
    born = f"coalesce({person}.birth_date, make_date({person}.birth_year, 7, 1))"
    days = ", ".join(str(round(years * 365.25)) for years in list(AGES)[1:])
    return f"width_bucket({day} - {born}, ARRAY[{days}])"


def groups_of(sex: str | None, band: int | None, race: str | None) -> dict[str, str]:
    """Race is free text, so spacing and capitals do not make another group."""
    return {
        "sex": _SEXES.get(sex or "", UNRECORDED),
        "age": UNRECORDED if band is None else list(AGES.values())[band],
        "race": " ".join((race or "").split()).title() or UNRECORDED,
    }


def disclosed(groups: Mapping[str, str], large: Mapping[str, Container[str]]) -> dict[str, str]:
    return {name: group if group in large[name] else SMALLER for name, group in groups.items()}
