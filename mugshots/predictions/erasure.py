"""Embeddings under an expungement. Predictions are events of the photo, and go with it."""

from accounts.acts import Act
from mugshots.erasure import Eraser, Scope
from mugshots.predictions.models import Embedding, PhotoWork, Prediction


def _count(scope: Scope) -> dict[str, int]:
    photos = scope.photo_ids
    return {
        "embeddings": Embedding.objects.filter(photo__in=photos, vector__isnull=False).count(),
        "model codings": Prediction.objects.filter(photo__in=photos).count(),
    }


def _erase(act: Act, scope: Scope, reference: str) -> None:
    rows = Embedding.objects.filter(photo__in=scope.photo_ids)
    if rows.filter(held_out__isnull=False).exists():
        # The weights are a sum over embeddings, this one among them. The next turn fits new ones.
        PhotoWork.objects.filter(department=scope.department).update(weights=None)
    rows.delete()


EMBEDDINGS = Eraser(count=_count, erase=_erase)
