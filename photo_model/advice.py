"""What the photo model tells the workbench: which photos, and never what it sees in them."""

import time

import numpy as np
from django.db.models import F

from accounts.models import Department
from mugshots.predictions.models import Embedding
from mugshots.predictions.queries import codes_of
from photo_model import embedding
from photo_model.core.active_learning import POOL, most_instructive
from photo_model.core.regression import Regression
from photo_model.training import codings_of

_SUGGESTED = 200
_FEWEST_SUGGESTED = 50
_CHUNK = 5_000
# Past this many coded photos no single one teaches much, and the workbench's own order is better.
_WELL_TAUGHT = 5_000


def choose_photos_to_code(department: Department, encoder: str) -> None:
    rows = embedding.usable(department, encoder)
    suggested, coded = rows.filter(lesson__isnull=False), rows.filter(embedding.is_coded())
    suggested.filter(embedding.is_coded()).update(lesson=None)
    uncoded = rows.exclude(embedding.is_coded())
    if (
        suggested.count() >= _FEWEST_SUGGESTED
        or coded[:_WELL_TAUGHT].count() == _WELL_TAUGHT
        or not uncoded.filter(lesson=None).exists()
    ):
        return
    # Ids are random, so the lowest are a fair sample.
    pool = list(uncoded.order_by("pk").values_list("pk", "vector")[:POOL])
    taught = list(coded.values_list("vector", flat=True))
    every = embedding.vectors([*taught, *(vector for _, vector in pool)])
    chosen = most_instructive(every[: len(taught)], every[len(taught) :], _SUGGESTED)
    suggested.update(lesson=None)
    Embedding.set_each([pool[row][0] for row in chosen], lesson=range(len(chosen)))


def flag_far_codings(
    department: Department, encoder: str, regression: Regression, *, until: float
) -> bool:
    """Check the photos that changed since their last check. True if none is left."""
    changed = "photo__matrix_row__changed"
    stale = embedding.usable(department, encoder).exclude(checked=F(changed))
    width = len(regression.error)
    while rows := list(stale.values_list("pk", "photo__position", changed)[:_CHUNK]):
        photos, keys, positions = zip(*rows, strict=True)
        predicted = codes_of(department, np.array(keys), width=width)
        codings = codings_of(photos, width)
        assert predicted is not None
        only = np.bincount(codings.photo)[codings.photo] == 1
        far = codings.photo[only & regression.far_from(predicted[codings.photo], codings.values)]
        flags = np.isin(np.arange(len(photos)), far).tolist()
        Embedding.set_each(photos, far=flags, checked=positions)
        if time.monotonic() > until:
            return False
    return True
