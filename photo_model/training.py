"""When to fit a department's photo model again, and on what."""

from collections.abc import Sequence
from dataclasses import fields
from io import BytesIO
from uuid import UUID

import numpy as np

from accounts.acts import Act
from accounts.models import Department
from ledger.postgres import snapshot
from mugshots.core import packing
from mugshots.models import Coding
from mugshots.predictions.events import FeatureAgreement
from mugshots.predictions.models import Embedding, PhotoWork
from mugshots.predictions.queries import newest_predictor
from mugshots.queries import current_catalogue
from photo_model import embedding, fairness, operations
from photo_model.core.fairness import gaps
from photo_model.core.regression import LEAST_PHOTOS, MOST_PHOTOS, Regression, fit_regression
from photo_model.encoder import Encoder
from retrieval.core.records import UNKNOWN_RATER, Codings

# A fit is due once this share of its photos is newly coded. Each fit may add an event for every
# photo, so a large gallery waits longer.
_FRESH_SHARE = 0.1
_FRESH_SHARE_IF_LARGE = 0.5


def regression_of(work: PhotoWork) -> Regression | None:
    if work.weights is None:
        return None
    with np.load(BytesIO(work.weights)) as arrays:
        return Regression(**{each.name: arrays[each.name] for each in fields(Regression)})


def codings_of(photos: Sequence[UUID], width: int) -> Codings:
    """People's current codings of these photos."""
    row = {photo: index for index, photo in enumerate(photos)}
    current = Coding.objects.filter(photo__in=photos, withdrawn=False).order_by("position")
    found = list(current.values_list("photo", "rater__position", "packed"))
    digits = "".join(packed[:width].ljust(width, packing.NOT_ASSESSED) for _, _, packed in found)
    return Codings(
        photo=np.array([row[photo] for photo, _, _ in found], dtype=np.int64),
        rater=np.array([rater or UNKNOWN_RATER for _, rater, _ in found], dtype=np.int64),
        values=packing.to_levels(np.frombuffer(digits.encode(), np.uint8)).reshape(-1, width),
    )


def fit_if_due(act: Act, encoder: Encoder, work: PhotoWork) -> None:
    department = act.department
    with snapshot():
        if embedding.awaited_by_the_fit(department, encoder.version).exists():
            return
        sample = _sample(department, encoder.version)
        if len(sample) < LEAST_PHOTOS or not _due(department, encoder.version, work, sample):
            return
        photos, keys = list(sample), current_catalogue(department.id).keys
        stored = dict(Embedding.objects.filter(photo__in=photos).values_list("photo", "vector"))
        codings, people = codings_of(photos, len(keys)), fairness.people_in(photos)
    fit = fit_regression(embedding.vectors(stored[photo] for photo in photos), codings)
    found, weights = fit.agreement, BytesIO()
    np.savez(weights, **vars(fit.regression))
    agreement = {
        key: FeatureAgreement(
            photos=found.count[slot],
            correlation=round(found.correlation[slot], 3),
            error=round(found.error[slot] ** 0.5, 3),
            earned=round(found.earned[slot], 3),
        )
        for slot, key in enumerate(keys)
    }
    operations.publish_predictor(
        act,
        encoder=encoder,
        held_out={photo: row.tobytes() for photo, row in zip(photos, fit.held_out, strict=True)},
        agreement=agreement,
        groups=fairness.by_group(people, gaps(fit.held_out, codings), keys),
        weights=weights.getvalue(),
    )
    rows = Embedding.objects.filter(department=department)
    # Files that could not be read get another try, and the workbench gets new advice.
    rows.filter(encoder=encoder.version, vector=None).update(encoder="")
    rows.filter(lesson__isnull=False).update(lesson=None)
    work.refresh_from_db()


def _sample(department: Department, encoder: str) -> dict[UUID, int]:
    """The most recently coded photo of each person, with the position of that coding.

    With two photos of one person, neither would really be held out.
    """
    codings = Coding.objects.filter(
        department=department,
        withdrawn=False,
        packed__regex="[1-5]",
        photo__embedding__encoder=encoder,
        photo__embedding__vector__isnull=False,
    )
    newest = codings.order_by("-position").values_list(
        "photo__booking__offender", "photo", "position"
    )
    by_person: dict[UUID, tuple[UUID, int]] = {}
    for person, photo, position in newest[: 2 * MOST_PHOTOS]:
        by_person.setdefault(person, (photo, position))
    return dict(list(by_person.values())[:MOST_PHOTOS])


def _due(department: Department, encoder: str, work: PhotoWork, sample: dict[UUID, int]) -> bool:
    predictor = newest_predictor(department.id)
    if predictor is None or predictor.encoder != encoder or work.weights is None:
        return True
    rows = Embedding.objects.filter(department=department)
    taught = set(rows.filter(held_out__isnull=False).values_list("photo", flat=True))
    fresh = sum(photo not in taught or at > predictor.position for photo, at in sample.items())
    large = rows[: MOST_PHOTOS + 1].count() > MOST_PHOTOS
    return fresh >= predictor.photos * (_FRESH_SHARE_IF_LARGE if large else _FRESH_SHARE)
