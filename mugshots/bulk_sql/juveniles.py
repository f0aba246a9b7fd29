"""The rule on juveniles, for statements in which `booking` and `offender` name the two rows."""

from mugshots.core.limits import ADULT_AGE

BORN_BY = "coalesce(offender.birth_date, make_date(offender.birth_year, 12, 31))"


def juvenile_sql(taken_on: str) -> str:
    """A year of birth alone counts from its last day, unless a stated age settles it."""
    return f"""coalesce(
        booking.age < {ADULT_AGE}
        OR CASE WHEN booking.age IS NULL THEN {BORN_BY} ELSE offender.birth_date END
        + interval '{ADULT_AGE} years' > coalesce(
            least(booking.booked_on, {taken_on}), booking.created_at AT TIME ZONE 'UTC'
        ),
        false
    )"""
