"""What the feed's rosters say of photos that come apart from them. Only keyed hashes are kept."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.conf import settings
from django.utils.crypto import salted_hmac

from mugshots.core import keys
from mugshots.importing import photo_names
from mugshots.importing.photo_claims import PhotoClaims, steps
from mugshots.importing.staging import EXPUNGED, Folder
from mugshots.models.imports import DivertedNumber, ExpectedPhoto, Import
from mugshots.operations.imports.known_records import bookings_numbered


def hashed(department: UUID, *parts: object) -> str:
    text, secret = ascii((str(department), *map(str, parts))), settings.LEDGER_SIGNING_KEY
    return salted_hmac("feed", text, secret, algorithm="sha256").hexdigest()[:32]


def traits(department: UUID, path: str) -> dict[str, str]:
    """What two paths are compared by, named as the columns of `ExpectedPhoto` are."""
    name, folder, *_ = (*steps(path), "")
    stem = photo_names.stem(name)
    return {
        "stem": hashed(department, stem),
        "name": hashed(department, name),
        "folder": hashed(department, folder),
        "folder_pattern": hashed(department, re.sub(r"\d+", "0", folder)),
        "pattern": hashed(department, re.sub(r"[^\W\d_]+", "a", re.sub(r"\d", "0", stem))),
    }


def number_key(department: UUID, number: str) -> str:
    return hashed(department, "number", keys.identifier(number))


def remember(job: Import, claims: PhotoClaims) -> None:
    """Of one batch of rows, once their bookings are recorded."""
    if not (claims.named or claims.diverted):
        return
    department = job.department_id
    numbers = [claim.number or "" for claim in claims.named if not claim.problem]
    bookings = bookings_numbered(department, [*numbers, *(n for _, n in claims.diverted.values())])
    ids = {key: booking.id for key, booking in bookings.items()}
    counts = Counter(map(keys.identifier, numbers))
    delivery, photos = Folder.of(department, job.id).note("delivery"), {}
    for claim in claims.named:
        key, path = keys.identifier(claim.number or ""), claim.file.name
        id = hashed(department, key, path)
        photos[id] = ExpectedPhoto(
            id=id,
            department=department,
            booking=None if claim.problem else ids.get(key),
            expunged=claim.problem == EXPUNGED,
            kind=claim.file.kind or "",
            numbered=key
            in map(keys.identifier, photo_names.candidates("/".join(steps(path)[::-1]))),
            in_row=counts[key],
            delivery=delivery,
            arrived_at=job.created_at,
            written_at=job.written_at or job.created_at,
            **traits(department, path),
        )
    # A row that comes again keeps its first times, so that it cannot claim later photos for ever.
    _save(ExpectedPhoto, [*photos.values()], "booking", "expunged", "kind", "in_row", "delivery")
    diverted = [
        DivertedNumber(
            id=number_key(department, typed),
            booking=ids.get(keys.identifier(number)),
            arrived_at=job.created_at,
        )
        for typed, number in claims.diverted.values()
    ]
    _save(DivertedNumber, diverted, "booking", "arrived_at")


def forget(*, before: datetime) -> None:
    ExpectedPhoto.objects.filter(arrived_at__lt=before).delete()
    DivertedNumber.objects.filter(arrived_at__lt=before).delete()


def _save(model: Any, rows: Sequence[object], *renewed: str) -> None:
    model.objects.bulk_create(
        rows, update_conflicts=True, update_fields=renewed, unique_fields=["id"]
    )
