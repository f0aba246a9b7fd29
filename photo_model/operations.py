"""The photo model's writes to the ledger."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Stale
from ledger.store import Entry
from mugshots.models import Photo
from mugshots.predictions import events
from mugshots.predictions.models import Embedding, PhotoWork, Predictor
from photo_model.encoder import Encoder
from retrieval.core.model import Model
from retrieval.operations import promote_model
from retrieval.queries import ranking_state, searchable


@operation(Right.TUNE)
def publish_predictor(
    act: Act,
    *,
    encoder: Encoder,
    held_out: Mapping[UUID, bytes],
    coded: int,
    agreement: dict[str, events.FeatureAgreement],
    groups: list[dict[str, Any]],
    weights: bytes,
) -> UUID:
    """`held_out` has the codes of each photo that the weights were fitted on, coded or not."""
    department, photos = act.department, list(held_out)
    # Weights that hold anything of a photo that was sealed or expunged meanwhile are not kept.
    if Photo.objects.filter(department=department, id__in=photos).count() < len(photos):
        raise Stale
    Embedding.objects.filter(department=department, held_out__isnull=False).update(held_out=None)
    Embedding.set_each(photos, held_out=list(held_out.values()))
    PhotoWork.objects.filter(department=department).update(weights=weights, offered_to="")
    return act.create(
        events.PredictorFitted(
            name=f"photos-{Predictor.objects.filter(department=department).count() + 1}",
            image_models=encoder.name,
            encoder=encoder.version,
            photos=coded,
            agreement=agreement,
            groups=groups,
        )
    )


@operation(Right.TUNE)
def record_predictions(act: Act, *, predictor: str, codes: Mapping[UUID, bytes]) -> UUID:
    """A photo that was sealed or expunged since it was predicted is passed over."""
    present = searchable(act.department).filter(id__in=codes).order_by("position")
    act.append_all(
        [
            Entry(photo, events.PhotoPredicted(predictor=predictor, codes=codes[photo].hex()))
            for photo in present.values_list("id", flat=True)
        ]
    )
    return act.department.id


@operation(Right.TUNE)
def extend_ranker(act: Act, *, ranker: str, model: Model, predictor: Predictor) -> UUID:
    """Put in force the ranker named `ranker`, now weighing that predictor's predictions."""
    state = ranking_state(act.department.id)
    if state.model != ranker or state.model_held:
        raise Stale
    reason = f"It is {ranker}, with the predictions of {predictor} beside any codings."
    evidence = {"basis": {"coded_photos": predictor.photos}}
    return promote_model(act, model=model, reason=reason, evidence=evidence)
