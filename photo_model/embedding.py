"""Keeping an embedding for each searchable photo, and for no other."""

import logging
import time
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import islice
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from accounts.models import Department
from ledger import store
from mugshots import storage
from mugshots.models import Coding, Photo
from mugshots.predictions.models import Embedding
from photo_model.core.regression import MOST_PHOTOS
from photo_model.encoder import UNREADABLE, Encoder
from retrieval.queries import searchable

# Photos stored at a time, which is the most work that a crash can lose.
_CHUNK = 25
_LISTED = 5_000

log = logging.getLogger(__name__)


def pictured(department: Department) -> QuerySet[Photo]:
    return searchable(department).exclude(shown_sha256="")


def usable(department: Department, encoder: str) -> QuerySet[Embedding]:
    return Embedding.objects.filter(department=department, encoder=encoder, vector__isnull=False)


def is_coded() -> Exists:
    """For photos and for embeddings, which share their primary key."""
    return Exists(Coding.objects.filter(photo=OuterRef("pk"), withdrawn=False))


def vectors(packed: Iterable[bytes | memoryview | None]) -> NDArray[np.float16]:
    return np.array([np.frombuffer(each or b"", np.float16) for each in packed])


def waiting(department: Department, encoder: str) -> QuerySet[Photo]:
    """The newest first, by date: a roster may be imported in any order."""
    current = Embedding.objects.filter(
        photo=OuterRef("pk"), encoder=encoder, shown_sha256=OuterRef("shown_sha256")
    )
    newest = Coalesce("taken_on", "booking__booked_on").desc(nulls_last=True)
    return pictured(department).exclude(Exists(current)).order_by(newest, "-position")


def awaited_by_the_fit(department: Department, encoder: str) -> QuerySet[Photo]:
    """Coded photos go first, until there are as many as a fit uses."""
    enough = usable(department, encoder).filter(is_coded())[:MOST_PHOTOS].count() == MOST_PHOTOS
    return Photo.objects.none() if enough else waiting(department, encoder).filter(is_coded())


def destroy_hidden(department: Department) -> None:
    """Of sealed and withdrawn photos, and of juveniles' where those are not searched."""
    shown = Exists(searchable(department).filter(id=OuterRef("pk")))
    kept = Embedding.objects.filter(department=department).exclude(encoder="")
    kept.exclude(shown).update(
        vector=None, faceless=False, encoder="", lesson=None, far=False, checked=0
    )


def embed(department: Department, encoder: Encoder, *, until: float) -> bool:
    """Embed until that time on the monotonic clock. True if no photo is left waiting."""
    for queue in (awaited_by_the_fit, waiting):
        listed = list(
            queue(department, encoder.version).values_list("id", "shown_sha256")[:_LISTED]
        )
        photos = iter(listed)
        while chunk := list(islice(photos, _CHUNK)):
            _keep(department, [_row(department, encoder, *photo) for photo in chunk])
            if time.monotonic() > until:
                return False
        if len(listed) == _LISTED:
            return False
    return True


def _row(department: Department, encoder: Encoder, photo: UUID, sha256: str) -> Embedding:
    vector = _vector(department, encoder, sha256)
    faceless = vector is not None and not encoder.shows_face(vector)
    return Embedding(
        photo_id=photo,
        department=department,
        shown_sha256=sha256,
        encoder=encoder.version,
        vector=None if vector is None or faceless else vector.tobytes(),
        faceless=faceless,
    )


def _vector(department: Department, encoder: Encoder, sha256: str) -> NDArray[np.float16] | None:
    # Any other error of the storage may pass, so it stops the work instead.
    try:
        file = BytesIO(storage.read(department.id, sha256))
    except FileNotFoundError:
        file = BytesIO()
    try:
        return encoder.embed(file)
    except UNREADABLE:
        log.warning("A photo of %s is missing or damaged, and was not embedded", department.slug)
        return None


@transaction.atomic
def _keep(department: Department, made: Sequence[Embedding]) -> None:
    # Under the lock, so that a photo expunged meanwhile cannot get its embedding back.
    store.lock(department.id)
    ids = [row.photo_id for row in made]
    present = set(searchable(department).filter(id__in=ids).values_list("id", flat=True))
    for row in made:
        # The predictor has learned this photo's coding, and its held-out codes are of a picture
        # that has since been turned or cropped. It gets no prediction until the next fit.
        reframed = Embedding.objects.filter(photo=row.photo_id, held_out__isnull=False)
        reframed.exclude(shown_sha256=row.shown_sha256).update(held_out=b"")
    Embedding.objects.bulk_create(
        [row for row in made if row.photo_id in present],
        update_conflicts=True,
        unique_fields=["photo"],
        update_fields=["shown_sha256", "encoder", "vector", "faceless", "predictor"],
    )
