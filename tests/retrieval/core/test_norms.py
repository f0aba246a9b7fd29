"""A search can be explained from what it kept, whatever becomes of the gallery."""

import numpy as np
import pytest

from analytics.core.fitting.holdout import gallery_of
from retrieval.core.norms import Norms
from retrieval.core.records import Query
from tests.retrieval.core.ranking_cases import KINDS, model_of, part, untidy_gallery


@pytest.mark.parametrize("kind", KINDS)
def test_one_photo_and_the_kept_norms_give_the_costs_of_the_whole_gallery(kind):
    rng, model = np.random.default_rng(3), model_of(kind, 9)
    photos, codings = untidy_gallery(rng, 300, 9)
    whole = gallery_of(model, photos, codings)
    query = Query(np.array([1, 5, 0, 2, 4, 3, 0, 5, 1], dtype=np.uint8), incident=4000)
    found = whole.search(query, 20)
    norms = Norms.unpacked(found.norms.packed(), answers=7)
    for key in found.photos:
        alone = gallery_of(model, *part(photos, codings, np.flatnonzero(photos.key == key)))
        then, now = whole.explain(query, key), alone.explain(query, key, norms)
        assert [(each.cost, each.typical_cost) for each in now] == [
            pytest.approx((each.cost, each.typical_cost), abs=1e-4) for each in then
        ]
        assert alone.explain(query, key) != then
