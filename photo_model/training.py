"""When to fit a department's photo model again, and on what."""

from collections.abc import Sequence
from dataclasses import fields, replace
from hashlib import sha256
from io import BytesIO
from uuid import UUID

import numpy as np
from django.db.models import QuerySet

from accounts.acts import Act
from accounts.models import Department
from analytics.core.evidence import Searches
from analytics.evidence import load_evidence, load_gallery
from ledger.postgres import snapshot
from mugshots.core import packing
from mugshots.core.scale import Scale
from mugshots.models import Catalogue, Coding
from mugshots.predictions.events import FeatureAgreement
from mugshots.predictions.models import Embedding, PhotoWork
from mugshots.predictions.queries import newest_predictor
from mugshots.queries import current_catalogue
from photo_model import embedding, fairness, operations
from photo_model.core.fairness import gaps
from photo_model.core.phrases import TEMPLATES, Phrases
from photo_model.core.regression import (
    BACKGROUND,
    MOST_PHOTOS,
    MOST_SEARCHES,
    Regression,
    fit_regression,
)
from photo_model.encoder import Encoder
from retrieval.core.records import UNKNOWN_RATER, Codings
from witnesses.models import WitnessSession

# A fit is due once this share of its photos is newly coded. Each fit may add an event for every
# photo, so a large gallery waits longer.
_FRESH_SHARE = 0.1
_FRESH_SHARE_IF_LARGE = 0.5
# For the same reason it waits for one more coding for every so many photos, up to this number.
_PHOTOS_A_CODING, _MOST_AWAITED = 800, 25
# A fit is also due once the photos read have grown by this factor: less often if they were plenty.
_GROWTH, _GROWTH_IF_PLENTY = 1.1, 4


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
        catalogue, usable = (
            current_catalogue(department.id),
            embedding.usable(department, encoder.version),
        )
        keys, scales = catalogue.keys, _scales(catalogue)
        sample, read = _sample(department, encoder.version), usable.count()
        known = WitnessSession.objects.filter(department=department, trains=True).exclude(
            target=None
        )
        searches = known.count()
        if not (read and _due(work, encoder.version, scales, sample, read, searches)):
            return
        targets, described = _described(department, catalogue, usable) if searches else ([], None)
        # Ids are random, so the lowest are a fair sample.
        background = usable.order_by("pk").values_list("pk", flat=True)[:BACKGROUND]
        coded, photos = list(sample), list(dict.fromkeys([*sample, *targets, *background]))
        stored = dict(Embedding.objects.filter(photo__in=photos).values_list("photo", "vector"))
        codings, people = codings_of(coded, len(keys)), fairness.people_in(coded)
    vectors = embedding.vectors(stored[photo] for photo in photos)
    if described is not None:
        row = {photo: index for index, photo in enumerate(photos)}
        described = replace(described, target=np.array([row[each] for each in targets], np.int64))
    fit = fit_regression(vectors, codings, Phrases.of(scales, encoder.embed_texts), described)
    found, weights = fit.agreement, BytesIO()
    np.savez(
        weights, wording=_wording(scales), read=read, searches=searches, **vars(fit.regression)
    )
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
        coded=len(coded),
        agreement=agreement,
        groups=fairness.by_group(people, gaps(fit.held_out[: len(coded)], codings), keys),
        weights=weights.getvalue(),
    )
    rows = Embedding.objects.filter(department=department)
    # Files that could not be read get another try, and the workbench gets new advice.
    rows.filter(encoder=encoder.version, vector=None, faceless=False).update(encoder="")
    rows.filter(lesson__isnull=False).update(lesson=None)
    work.refresh_from_db()


def _described(
    department: Department, catalogue: Catalogue, usable: QuerySet[Embedding]
) -> tuple[list[UUID], Searches]:
    """The latest searches for a known person whose photo has been read, and each one's photo."""
    evidence = load_evidence(department, catalogue, load_gallery(department, len(catalogue.keys)))
    keys = evidence.photos.key[evidence.searches.target]
    photo = dict(usable.filter(photo__position__in=keys).values_list("photo__position", "pk"))
    kept = np.flatnonzero(np.isin(keys, list(photo)))[-MOST_SEARCHES:]
    return [photo[key] for key in keys[kept]], evidence.searches[kept]


def _scales(catalogue: Catalogue) -> list[Scale]:
    """One for each slot. A retired feature is not predicted."""
    entries = (catalogue.entries[key] for key in catalogue.keys)
    return [
        each.model_copy(update={"phrases_off": True}) if each.retired else each for each in entries
    ]


def _wording(scales: Sequence[Scale]) -> str:
    """A digest of all in the catalogue that a fit depends on."""
    said = [
        (each.key, each.low_phrases, each.high_phrases, each.phrases_off, each.usual_level)
        for each in scales
        if each.read_from_photos or each.phrases_off
    ]
    return sha256(repr((TEMPLATES, said)).encode()).hexdigest()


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


def _due(
    work: PhotoWork,
    encoder: str,
    scales: Sequence[Scale],
    sample: dict[UUID, int],
    read: int,
    searches: int,
) -> bool:
    predictor = newest_predictor(work.department_id)
    if predictor is None:
        return bool(sample) or any(each.read_from_photos for each in scales)
    if predictor.encoder != encoder or work.weights is None:
        return True
    with np.load(BytesIO(work.weights)) as last:
        if last.get("wording") != _wording(scales):
            return True
        if read >= last["read"] * (_GROWTH if last["read"] < BACKGROUND else _GROWTH_IF_PLENTY):
            return True
        searched = int(last["searches"])
    recent = sum(position > predictor.position for position in sample.values())
    fresh = max(recent, abs(len(sample) - predictor.photos)) + abs(searches - searched)
    share = _FRESH_SHARE_IF_LARGE if read > MOST_PHOTOS else _FRESH_SHARE
    least = min(max(read // _PHOTOS_A_CODING, 1), _MOST_AWAITED)
    return fresh >= max((predictor.photos + searched) * share, least)
