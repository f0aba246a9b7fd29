from collections.abc import Iterable
from datetime import date


def booked_before_birth(
    days: Iterable[date | None], birth_date: date | None = None, birth_year: int | None = None
) -> bool:
    """Such a person would count as a juvenile, and drop out of every search."""
    born = birth_date or (date(birth_year, 1, 1) if birth_year else None)
    return born is not None and any(day < born for day in days if day)
