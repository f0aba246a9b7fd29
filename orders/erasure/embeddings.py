"""Embeddings and measures under an expungement. Predictions are events, and go with the photo."""

from mugshots.predictions.models import Embedding, PhotoWork, Prediction
from orders.scope import OrderScope
from retrieval.models import PhotoMeasures


def count(scope: OrderScope) -> dict[str, int]:
    photos = scope.photo_ids
    return {
        "embeddings": Embedding.objects.filter(photo__in=photos, vector__isnull=False).count(),
        "model codings": Prediction.objects.filter(photo__in=photos).count(),
    }


def erase(scope: OrderScope) -> None:
    rows = Embedding.objects.filter(photo__in=scope.photo_ids)
    if rows.filter(held_out__isnull=False).exists():
        # The weights are a sum over embeddings, this one among them. The next turn fits new ones.
        PhotoWork.objects.filter(department=scope.department).update(weights=None)
    rows.delete()
    PhotoMeasures.objects.filter(photo__in=scope.photo_ids).delete()
