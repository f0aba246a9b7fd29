"""Agreement with coders by sex, age and recorded race. None of these reaches the model."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC
from typing import Any
from uuid import UUID

import numpy as np
from django.db.models.functions import Coalesce, TruncDate
from numpy.typing import NDArray

from analytics.groups import ATTRIBUTES, SMALLEST, disclosed, group_columns, groups_of
from mugshots.models import Photo
from photo_model.core.fairness import differences

# Recorded race is free text, and may hold any number of values.
_MOST_GROUPS = 12


def people_in(photos: Sequence[UUID]) -> list[dict[str, str]]:
    """Each photo's group under each attribute, with the small groups run together."""
    taken = Coalesce("taken_on", "booking__booked_on", TruncDate("booking__created_at", tzinfo=UTC))
    columns = group_columns("booking__offender__", taken)
    rows = Photo.with_sealed.filter(id__in=photos).values_list("id", *columns)
    found = {photo: groups_of(*facts) for photo, *facts in rows}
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
