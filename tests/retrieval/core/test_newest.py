"""A viewing by filters alone: no answers and no codings are needed."""

import numpy as np
import pytest

from analytics.core.fitting.holdout import gallery_of
from retrieval.core.gallery import Gallery
from retrieval.core.model import Model
from retrieval.core.records import Codings, Filters, Query, SexCode
from retrieval.core.roster import Roster
from tests.retrieval.core.ranking_cases import part, untidy_gallery


@pytest.mark.parametrize("seed", range(4))
def test_it_reaches_whoever_a_search_would_if_all_were_coded_and_latest_bookings_first(seed):
    photos, codings = untidy_gallery(np.random.default_rng(seed), 900, 3)
    rows = np.arange(900)
    ones = Codings(rows, rows * 0, np.ones((900, 3), dtype=np.uint8))
    wholly = gallery_of(Model.euclidean(3), photos, ones)
    partly = Gallery(Model.euclidean(3), Roster(("a", "b", "c")))
    partly.put(photos, codings)
    filters = Filters(sex=SexCode.MALE, height_cm=(160, 190))
    query = Query(ones.values[0], incident=1200, filters=filters, seed=seed)

    found = partly.newest(query, 900).photos
    assert set(found) == set(wholly.search(query, 900).photos)
    assert partly.coverage(filters) == wholly.coverage(filters)
    booked = dict(zip(photos.key, photos.booked.tolist(), strict=True))
    assert [booked[key] for key in found] == sorted((booked[key] for key in found), reverse=True)
    assert list(partly.newest(query, 12).photos) == list(found[:12])


def test_a_count_of_who_passes_the_filters_follows_each_change():
    photos, codings = untidy_gallery(np.random.default_rng(0), 60, 3)
    filters, first = Filters(sex=SexCode.FEMALE), part(photos, codings, np.arange(30))
    growing = gallery_of(Model.euclidean(3), *first)
    before = growing.coverage(filters)
    growing.put(*part(photos, codings, np.arange(30, 60)))
    whole = gallery_of(Model.euclidean(3), photos, codings)
    assert before != growing.coverage(filters) == whole.coverage(filters)
