"""A department's background work. Every step is stored, so it may be cut short."""

import time
from collections.abc import Sequence
from contextlib import suppress

from django.utils import timezone

from accounts.acts import Act
from accounts.events import PolicyChanged
from accounts.models import Department
from ledger.models import Chain, Envelope
from ledger.postgres import advisory_lock
from ledger.refusals import Stale
from mugshots.predictions.models import Embedding, PhotoWork, Prediction
from mugshots.predictions.queries import newest_predictor
from photo_model import advice, embedding, operations, predicting, training
from photo_model.core.phrases import probe_directions
from photo_model.encoder import Encoder
from retrieval.models import ProbeVectors

# Witnesses' events, which are most of them, give the photo model nothing to do.
_OF_INTEREST = rf"^(mugshots\.|retrieval\.|ledger\.|{PolicyChanged.event_type}$)"


def work_for(department: Department, encoder: Encoder, *, seconds: float) -> PhotoWork:
    """Work for about that long. `finished` on the result says whether anything is left."""
    with advisory_lock(f"photos {department.id}", wait=True):
        work, _ = PhotoWork.objects.get_or_create(department=department)
        _keep_probes(encoder)
        position = Chain.objects.get(id=department.id).position
        since = Envelope.objects.filter(chain=department.id, position__gt=work.finished)
        idle = work.finished and not since.filter(type__regex=_OF_INTEREST).exists()
        if not (idle and work.encoder == encoder.version):
            idle = False
            # A turn takes a minute, and the pages should not show a stale stage for so long.
            _report(department, progress=_progress(department, encoder.version), finished=0)
            # Stale: someone changed the records meanwhile, and the next call starts afresh.
            with suppress(Stale):
                idle = _work(department, encoder, work, seconds)
            _blank_faceless(department)
            work.progress = _progress(department, encoder.version)
        work.encoder, work.finished = encoder.version, position if idle else 0
        work.problem, work.heard_at = "", timezone.now()
        work.save(update_fields=["encoder", "finished", "progress", "problem", "heard_at"])
    return work


def report_problem(department: Department, problem: str) -> None:
    """With the model unavailable, sealed photos must still lose their embeddings."""
    embedding.destroy_hidden(department)
    _report(department, problem=problem)


def report_download(departments: Sequence[Department], done: int, total: int) -> None:
    for department in departments:
        # Nor may they keep them for as long as a download takes.
        embedding.destroy_hidden(department)
        _report(department, progress={"download": [done, total]}, finished=0)


def forget(department: Department) -> None:
    """For a department that has switched the photo model off."""
    with advisory_lock(f"photos {department.id}", wait=True):
        Embedding.objects.filter(department=department).delete()
        PhotoWork.objects.filter(department=department).delete()


def _work(department: Department, encoder: Encoder, work: PhotoWork, seconds: float) -> bool:
    def deadline() -> float:
        return time.monotonic() + seconds

    embedding.destroy_hidden(department)
    done = embedding.embed(department, encoder, until=deadline())
    training.fit_if_due(Act.by_system(department), encoder, work)
    predictor, regression = newest_predictor(department.id), training.regression_of(work)
    if predictor and regression and predictor.encoder == encoder.version:
        if not predicting.predict(
            Act.by_system(department), predictor, regression, until=deadline()
        ):
            return False
        predicting.offer_to_ranker(Act.by_system(department), predictor, work)
        done &= advice.flag_far_codings(department, encoder.version, regression, until=deadline())
    advice.choose_photos_to_code(department, encoder.version)
    return done


def _keep_probes(encoder: Encoder) -> None:
    if not ProbeVectors.objects.filter(encoder=encoder.version).exists():
        directions = probe_directions(encoder.embed_texts).tobytes()
        ProbeVectors.objects.update_or_create({"directions": directions}, encoder=encoder.version)


def _blank_faceless(department: Department) -> None:
    """A photo may have a prediction from before it was cropped, or from an earlier model."""
    faceless = Embedding.objects.filter(department=department, faceless=True).values("photo")
    stale = Prediction.objects.filter(photo__in=faceless).exclude(codes=b"")
    photos = list(stale.values_list("photo", flat=True))
    if photos and (predictor := newest_predictor(department.id)):
        operations.record_predictions(
            Act.by_system(department), predictor=predictor.name, codes=dict.fromkeys(photos, b"")
        )


def _report(department: Department, **columns: object) -> None:
    defaults = {"problem": "", "heard_at": timezone.now()} | columns
    PhotoWork.objects.update_or_create(department=department, defaults=defaults)


def _progress(department: Department, encoder: str) -> dict[str, int]:
    rows = Embedding.objects.filter(department=department, encoder=encoder)
    predictor = newest_predictor(department.id)
    return {
        "photos": embedding.pictured(department).count(),
        "embedded": rows.filter(vector__isnull=False).count(),
        "faceless": rows.filter(faceless=True).count(),
        "unreadable": rows.filter(vector=None, faceless=False).count(),
        "predicted": rows.filter(predictor=predictor.name).count() if predictor else 0,
    }
