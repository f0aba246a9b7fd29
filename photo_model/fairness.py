"""Agreement with coders by sex, age and recorded race. None of these reaches the model."""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from analytics.groups import ATTRIBUTES, SMALLEST, age_band, disclosed, groups_of
from ledger.postgres import query
from photo_model.core.fairness import differences

# Recorded race is free text, and may hold any number of values.
_MOST_GROUPS = 12
_TAKEN = "coalesce(photo.taken_on, booking.booked_on, booking.created_at::date)"
_PEOPLE = f"""
SELECT photo.id, offender.sex,
    {age_band(_TAKEN, "offender")}, offender.race
FROM mugshots_photo photo
JOIN mugshots_booking booking ON booking.id = photo.booking_id
JOIN mugshots_offender offender ON offender.id = booking.offender_id
WHERE photo.id = ANY(%s)
"""


def people_in(photos: Sequence[UUID]) -> list[dict[str, str]]:
    """Each photo's group under each attribute, with the small groups run together."""
    found = {photo: groups_of(*facts) for photo, *facts in query(_PEOPLE, list(photos))}
    large = {}
    for attribute in ATTRIBUTES:
        sizes = Counter(groups[attribute] for groups in found.values())
        large[attribute] = {name for name, n in sizes.most_common(_MOST_GROUPS) if n >= SMALLEST}
    return [disclosed(found[photo], large) for photo in photos]


def by_group(
    people: Sequence[dict[str, str]], gaps: NDArray[np.float64], keys: Sequence[str]
) -> list[dict[str, Any]]:
    report = []
    for attribute in ATTRIBUTES:
        names = np.array([groups[attribute] for groups in people])
        for name, count in Counter(names.tolist()).most_common():
            if count >= SMALLEST:
                found = differences(gaps[names == name])
                leans = {keys[slot]: lean for slot, lean in found["leans"].items()}
                report.append(
                    {"attribute": attribute, "group": name, "size": found["size"], "leans": leans}
                )
    return report
