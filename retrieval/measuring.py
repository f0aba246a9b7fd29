"""Keeping plain measures of the gallery's photos, so that a lineup need not read many images."""

import time
from collections.abc import Sequence
from functools import lru_cache
from uuid import UUID

from django.db import transaction
from PIL import UnidentifiedImageError

from accounts.models import Department
from ledger import store
from mugshots import storage
from mugshots.bulk_sql.lookups import Among
from retrieval.core.photo_measures import measure
from retrieval.models import MatrixRow, PhotoMeasures

_CHUNK = 200


def read(department: UUID, sha256: str) -> bytes:
    """From the file, unless it was read lately. Empty if there is none, or it is damaged."""
    try:
        return _recent(department, sha256) if sha256 else b""
    except (storage.DamagedPhoto, UnidentifiedImageError):
        return b""


@lru_cache(maxsize=1024)
def _recent(department: UUID, sha256: str) -> bytes:
    """The builder's page is drawn again after every change, with much the same people."""
    return measure(storage.read(department, sha256))


def stored(rows: Sequence[MatrixRow]) -> dict[UUID, bytes]:
    """By photo, for those that have been measured as they are now framed."""
    shown = {row.photo_id: row.shown_sha256 for row in rows}
    kept = PhotoMeasures.objects.filter(Among("photo", shown)).exclude(shown_sha256="")
    found = kept.values_list("photo", "shown_sha256", "values")
    return {photo: bytes(values) for photo, sha256, values in found if shown[photo] == sha256}


def catch_up(department: Department, *, seconds: float) -> None:
    """Follow the matrix rows in the order of their changes, for about that long."""
    until = time.monotonic() + seconds
    # Sealed photos do not wait behind a backlog.
    sealed = PhotoMeasures.objects.filter(department=department, photo__sealed=True)
    sealed.exclude(shown_sha256="").update(shown_sha256="", values=b"")
    while rows := _waiting(department):
        known = stored(rows)
        _keep(department, [_measured(row, known) for row in rows])
        if time.monotonic() > until:
            return


def _waiting(department: Department) -> list[MatrixRow]:
    done = PhotoMeasures.objects.filter(department=department).order_by("changed", "key")
    changed, key = done.values_list("changed", "key").last() or (0, 0)
    rows = MatrixRow.objects.filter(department=department).order_by("changed", "key")
    rest = list(rows.filter(changed=changed, key__gt=key)[:_CHUNK])
    return rest or list(rows.filter(changed__gt=changed)[:_CHUNK])


def _measured(row: MatrixRow, known: dict[UUID, bytes]) -> PhotoMeasures:
    values = b""
    if not (row.withheld or row.juvenile):
        values = known.get(row.photo_id) or read(row.department_id, row.shown_sha256)
    return PhotoMeasures(
        photo_id=row.photo_id,
        department_id=row.department_id,
        changed=row.changed,
        key=row.key,
        shown_sha256=row.shown_sha256 if values else "",
        values=values,
    )


@transaction.atomic
def _keep(department: Department, made: Sequence[PhotoMeasures]) -> None:
    # Under the lock, so that a photo expunged meanwhile cannot get its measures back.
    store.lock(department.id)
    rows = MatrixRow.objects.filter(Among("photo", (each.photo_id for each in made)))
    present = set(rows.values_list("photo", flat=True))
    PhotoMeasures.objects.bulk_create(
        [each for each in made if each.photo_id in present],
        update_conflicts=True,
        unique_fields=["photo"],
        update_fields=["changed", "shown_sha256", "values"],
    )
