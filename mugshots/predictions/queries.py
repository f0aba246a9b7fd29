"""What the rest of Mugbook may read of predictions. Nothing here returns an embedding."""

from typing import Any
from uuid import UUID

import numpy as np
from django.db import connection
from django.db.models import QuerySet
from numpy.typing import NDArray

from accounts.models import Department
from ledger.queries import history
from mugshots.models import Photo
from mugshots.predictions.events import PhotoPredicted
from mugshots.predictions.models import Embedding, Prediction, Predictor

_CHUNK = 100_000
# One string for a chunk of photos, in place of a row each. See `benchmarks.photos_scale`.
_CODES = f"""
SELECT string_agg(substring(coalesce((
    SELECT codes FROM {Prediction._meta.db_table}
    WHERE department_id = %(department)s AND key = wanted
), '') || %(blank)s FOR %(width)s), '' ORDER BY place)
FROM unnest(%(keys)s::int8[]) WITH ORDINALITY AS keys(wanted, place)
"""


def newest_predictor(department: UUID) -> Predictor | None:
    return Predictor.objects.filter(department=department).order_by("position").last()


def codes_of(
    department: Department, keys: NDArray[np.int64], *, width: int
) -> NDArray[np.uint8] | None:
    """The predictions of the photos at these positions, (P, width). None if switched off."""
    if not department.photo_model:
        return None
    terms: dict[str, Any] = {"department": department.id, "blank": bytes(width), "width": width}
    packed = bytearray()
    with connection.cursor() as cursor:
        for start in range(0, len(keys), _CHUNK):
            listed = ",".join(map(str, keys[start : start + _CHUNK].tolist()))
            cursor.execute(_CODES, terms | {"keys": f"{{{listed}}}"})
            packed += cursor.fetchone()[0]
    return np.frombuffer(packed, np.uint8).reshape(-1, width)


def codes_at(photo: Photo, position: int, *, width: int) -> NDArray[np.uint8]:
    """The photo's prediction as it stood at that ledger position, shape (1, width)."""
    earlier = history(photo.department_id, [photo.id]).filter(
        type=PhotoPredicted.event_type, position__lte=position
    )
    latest = earlier.order_by("position").last()
    event = record.event if latest and (record := latest.record()) else None
    codes = bytes.fromhex(event.codes) if isinstance(event, PhotoPredicted) else b""
    return np.frombuffer(codes.ljust(width, b"\0"), np.uint8)[None]


def most_instructive(department: Department) -> QuerySet:
    """Ids of photos whose coding would teach the model most, best first. Some may be coded."""
    rows = _advice(department).filter(lesson__isnull=False)
    return rows.order_by("lesson").values_list("photo", flat=True)


def due_a_second_look(department: Department) -> QuerySet:
    """Ids of photos whose only coding is far from the prediction."""
    return _advice(department).filter(far=True).values_list("photo", flat=True)


def _advice(department: Department) -> QuerySet[Embedding]:
    rows = Embedding.objects.filter(department=department)
    return rows if department.photo_model else rows.none()
