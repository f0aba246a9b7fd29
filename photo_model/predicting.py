"""Putting predictions in the ledger, and within the ranker's reach."""

import time

import numpy as np
from django.db import transaction

from accounts.acts import Act
from analytics.core.fitting.predictions import with_photo_model
from analytics.evidence import load_evidence, load_gallery
from analytics.predicted_codings import with_predictions
from ledger.postgres import snapshot
from mugshots.core.scale import BLANK
from mugshots.predictions.models import Embedding, PhotoWork, Prediction, Predictor
from mugshots.queries import current_catalogue
from photo_model import embedding, operations
from photo_model.core.regression import Regression
from retrieval.core.matrix import STEPS
from retrieval.models import ModelVersion
from retrieval.queries import model_named, ranking_state

# Events appended at a time, while witnesses wait for the lock.
_CHUNK = 250
_LISTED = 100_000
# A prediction stands unless a refit moves some feature by more than this, a tenth of a point.
_SLIGHT = STEPS // 10


def predict(act: Act, predictor: Predictor, regression: Regression, *, until: float) -> bool:
    """Predict until that time on the monotonic clock. True if no embedding is left waiting."""
    usable = embedding.usable(act.department, predictor.encoder)
    waiting = usable.exclude(predictor=predictor.name).order_by("-photo__position")
    listed = list(waiting.values_list("pk", flat=True)[:_LISTED])
    for start in range(0, len(listed), _CHUNK):
        if start and time.monotonic() > until:
            return False
        photos = listed[start : start + _CHUNK]
        rows = list(usable.filter(photo__in=photos).annotate(coded=embedding.is_coded()))
        if not rows:
            continue
        fresh = regression.predict(embedding.vectors(row.vector for row in rows))
        stored = dict(Prediction.objects.filter(photo__in=photos).values_list("photo", "codes"))
        codes = {
            row.photo_id: _codes(row.held_out, new.tobytes(), coded=row.coded)
            for row, new in zip(rows, fresh, strict=True)
        }
        changed = {id: new for id, new in codes.items() if _differ(new, stored.get(id, b""))}
        with transaction.atomic():
            operations.record_predictions(act, predictor=predictor.name, codes=changed)
            Embedding.objects.filter(photo__in=codes).update(predictor=predictor.name)
    return len(listed) < _LISTED


def offer_to_ranker(act: Act, predictor: Predictor, work: PhotoWork) -> None:
    """Once for each predictor, and again if a ranker that ignores predictions is in force."""
    department = act.department
    with snapshot():
        state, catalogue = ranking_state(department.id), current_catalogue(department.id)
        model = model_named(department.id, state.model, width=len(catalogue.keys))
        if (
            state.model_held
            or work.offered_to == state.model
            or (work.offered_to and model.predictions)
        ):
            return
        gallery = load_gallery(department, len(catalogue.keys))
        evidence = with_predictions(department, load_evidence(department, catalogue, gallery))
    ranker, sighted = state.model, with_photo_model(model, evidence)
    if sighted != model:
        stored = operations.extend_ranker(act, ranker=ranker, model=sighted, predictor=predictor)
        ranker = act.find(ModelVersion, stored).name
    PhotoWork.objects.filter(department=department).update(offered_to=ranker)


def _codes(held_out: bytes | memoryview | None, fresh: bytes, *, coded: bool) -> bytes:
    """Weights that learned a photo's coding must not predict it, or that would count twice.

    `held_out` is empty for a photo that was reframed since the fit.
    """
    return fresh if held_out is None or not (held_out or coded) else bytes(held_out)


def _differ(first: bytes, second: bytes | memoryview) -> bool:
    width = max(len(first), len(second))
    a, b = (np.frombuffer(bytes(each).ljust(width, b"\0"), np.uint8) for each in (first, second))
    return bool((((a == BLANK) != (b == BLANK)) | (np.abs(a.astype(int) - b) > _SLIGHT)).any())
