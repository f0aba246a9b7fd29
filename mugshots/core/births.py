from collections.abc import Iterable
from datetime import date, timedelta


def booked_before_birth(
    days: Iterable[date | None], birth_date: date | None = None, birth_year: int | None = None
) -> bool:
    """Such a person would count as a juvenile, and drop out of every search."""
    born = birth_date or (date(birth_year, 1, 1) if birth_year else None)
    return born is not None and any(day < born for day in days if day)


def age_on(day: date, born: date) -> int:
    return day.year - born.year - ((day.month, day.day) < (born.month, born.day))


def years_before(day: date, years: int) -> date:
    leap_day = (day.month, day.day) == (2, 29)
    return (
        date(day.year - years, 3, 1) - timedelta(days=1)
        if leap_day
        else day.replace(day.year - years)
    )
