"""Keeping each rater's totals in step with the codings."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db.models import F, Q

from mugshots.bulk_sql.lookups import fetch_values
from mugshots.core.agreement import agreement
from mugshots.models import Coding, Rater


@contextmanager
def retallied(photos: Collection[UUID]) -> Iterator[None]:
    """Around any change to these photos' codings: take their share out, and put it in again."""
    before = _shares(photos)
    yield
    after = _shares(photos)
    for rater in before.keys() | after.keys():
        after[rater].subtract(before[rater])
        if changes := {total: F(total) + by for total, by in after[rater].items() if by}:
            Rater.objects.filter(id=rater).update(**changes)


def _shares(photos: Collection[UUID]) -> dict[UUID, Counter[str]]:
    """What these photos add to each rater's totals."""
    shares: dict[UUID, Counter[str]] = defaultdict(Counter)
    by_photo = defaultdict(list)
    columns = ("photo_id", "rater_id", "packed", "seconds", "timed_features")
    for photo, rater, packed, seconds, timed in fetch_values(
        Coding, "photo_id", set(photos), columns, Q(withdrawn=False)
    ):
        by_photo[photo].append((rater, packed))
        if rater:
            # Whole numbers, so that the totals do not depend on the order of adding.
            spent = round(seconds * 1000)
            shares[rater].update(photos_coded=1, milliseconds=spent, timed_features=timed)
    for codings in by_photo.values():
        for rater, (compared, same, near) in agreement(codings).items():
            if rater and compared:
                shares[rater].update(
                    photos_compared=1, features_compared=compared, same=same, within_one=near
                )
    return shares
