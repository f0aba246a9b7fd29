"""When the jail system wrote a roster, which decides whose values stand."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, tzinfo

from mugshots.importing import nist
from mugshots.importing.nist_records import Transaction

_TIME = r"(?:[T_ .-]?(?P<H>[0-2]\d)[:_.h-]?(?P<M>[0-5]\d)(?:[:_.-]?(?P<S>[0-5]\d))?)?(?!\d)"
_YEAR, _MONTH, _DAY = r"(?P<y>20\d\d)", r"(?P<m>[01]\d)", r"(?P<d>[0-3]\d)"
_STAMPS = [
    re.compile(r"(?<!\d)" + r"[-_./]?".join(parts) + _TIME)
    for parts in ((_YEAR, _MONTH, _DAY), (_MONTH, _DAY, _YEAR), (_DAY, _MONTH, _YEAR))
]


def by_name(path: str, modified: datetime, now: datetime, zone: tzinfo) -> datetime | None:
    """The latest date in its name, or else in its folders, that is not in the future."""
    for text in (path.rpartition("/")[2], path):
        stamps = [each for each in _stamps(text) if each[0] <= now.astimezone(zone).date()]
        if times := [_moment(day, at, modified, zone) for day, at in stamps]:
            return min(max(times), now)
    return None


def of_transaction(
    transaction: Transaction, modified: datetime, now: datetime, zone: tzinfo
) -> datetime | None:
    with suppress(ValueError):
        stated = datetime.strptime(transaction.utc_time[:14], "%Y%m%d%H%M%S").replace(tzinfo=UTC)
        return min(stated, now)
    day = nist.day_in(transaction.day)
    return min(_moment(day, None, modified, zone), now) if day else None


def _stamps(text: str) -> Iterator[tuple[date, time | None]]:
    for found in (found for pattern in _STAMPS for found in pattern.finditer(text)):
        with suppress(ValueError):
            hour, minute, second = (int(found[part] or 0) for part in "HMS")
            at = time(hour, minute, second) if found["H"] and hour < 24 else None
            yield date(*(int(found[part]) for part in "ymd")), at


def _moment(day: date, at: time | None, modified: datetime, zone: tzinfo) -> datetime:
    """Within its day, a file with no time in its name goes by when it was last modified."""
    if at is not None:
        return datetime.combine(day, at, zone)
    first, last = (datetime.combine(day, end, zone) for end in (time.min, time.max))
    return min(max(modified, first), last)
