from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from analytics.core.fitting.holdout import gallery_of
from retrieval.core.gallery import Gallery
from retrieval.core.model import Model
from retrieval.core.people import PeopleCounts
from retrieval.core.records import MARKS_RECORDED, UNKNOWN_DATE, Codings, Filters, Photos, SexCode
from tests.retrieval.core.ranking_cases import KINDS, ask, gallery, model_of, part, untidy_gallery


def people(found, query):
    return found.search(query, 100).people.tolist()


def test_euclidean_prefers_near_misses_and_matches_prefers_exact_hits():
    codings = [[3, 3, 5], [2, 2, 2]]
    assert people(gallery(codings), ask(3, 3, 3)) == [1, 0]
    assert people(gallery(codings, model=Model.matches(3)), ask(3, 3, 3)) == [0, 1]


def test_a_skipped_question_costs_nothing():
    assert people(gallery([[1, 5], [2, 1]]), ask(1, 0)) == [0, 1]


def test_two_raters_one_point_apart_half_match_either_answer():
    found = gallery([[2], [3]], photo=[0, 0], model=Model.matches(1))
    assert [found.explain(ask(answer), 0)[0].cost for answer in (1, 2, 3)] == approx([1, 0.5, 0.5])


def test_a_feature_that_was_not_visible_costs_the_mean_over_searchable_photos():
    found = gallery([[1, 3], [3, 3], [0, 3], [5, 3]], searchable=[1, 1, 1, 0])
    (unseen,) = found.explain(ask(1, 0), 2)
    assert (unseen.expected, unseen.cost, unseen.typical_cost) == (None, approx(2), approx(2))
    assert people(found, ask(1, 0)) == [0, 2, 1]


@pytest.mark.parametrize(("incident", "photo"), [(90, 0), (160, 1), (150, 1), (UNKNOWN_DATE, 1)])
def test_a_person_is_ranked_by_the_photo_nearest_the_incident(incident, photo):
    found = gallery([[1], [5], [1], [3]], person=[7, 7, 7, 8], taken=[100, 200, UNKNOWN_DATE, 0])
    ranking = found.search(ask(1, incident=incident), 9)
    assert ranking.photos.tolist() == ([0, 3] if photo == 0 else [3, 1])


def test_people_with_no_coding_are_left_out_and_counted():
    found = gallery([[3], [0], [3]], searchable=[1, 1, 0, 1])
    assert people(found, ask(3)) == [0]
    assert found.rank_of(ask(3), 1) is None
    assert found.coverage(Filters()) == PeopleCounts(people=3, uncoded=2, remaining=1, removed={})


def test_ties_break_by_seed_and_share_their_middle_rank():
    found = gallery([[3]] * 5)
    assert {people(found, ask(3, seed=seed))[0] for seed in range(60)} == set(range(5))
    assert found.rank_of(ask(3), 4) == 3


def test_one_booking_must_pass_every_filter_but_need_not_be_the_one_shown():
    found = gallery(
        [[3]] * 4,
        person=[0, 0, 1, 1],
        taken=[1, 2, 1, 2],
        sex=[1, 2, 1, 2],
        height_cm=[180, 150, 150, 180],
    )
    query = ask(3, filters=Filters(sex=SexCode.MALE, height_cm=(170, 190)))
    assert found.search(query, 9).photos.tolist() == [1]


def test_marks_exclude_only_where_someone_checked():
    found = gallery([[3]] * 3, marks=[0, MARKS_RECORDED, MARKS_RECORDED | 2])
    assert sorted(people(found, ask(3, filters=Filters(marks=(6,))))) == [0, 2]


@pytest.mark.parametrize("kind", KINDS)
def test_a_caught_up_gallery_equals_a_freshly_loaded_one(kind):
    rng, model = np.random.default_rng(1), model_of(kind, 9)
    final = untidy_gallery(rng, 800, 9)
    # The same keys, with other people, facts and codings.
    caught_up = gallery_of(model, *part(*untidy_gallery(rng, 800, 9), np.arange(500)))
    for rows in np.split(rng.permutation(800), [*range(1, 60), 65, 400]):
        caught_up.put(*part(*final, rows))
    fresh = gallery_of(model, *final)
    query = ask(1, 2, 0, 4, 5, 0, 3, 3, 1, incident=900, filters=Filters(sex=SexCode.MALE), seed=5)
    assert np.array_equal(caught_up.search(query, 800).photos, fresh.search(query, 800).photos)
    for filters in (Filters(), query.filters):
        assert caught_up.coverage(filters) == fresh.coverage(filters)
    assert caught_up.outlook(query) == fresh.outlook(query)


def test_an_empty_gallery_finds_no_one():
    empty = Gallery(Model.euclidean(1))
    empty.reserve(10)
    empty.put(
        Photos.anonymous(0), Codings(*np.zeros((2, 0), dtype=np.int64), np.zeros((0, 1), np.uint8))
    )
    assert people(empty, ask(3)) == []
    assert empty.coverage(Filters(sex=SexCode.MALE)) == PeopleCounts(0, 0, 0, {"sex": 0})


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (ask(0, 0), "at least one answer"),
        (ask(6, 1), "from 1 to 5"),
        (ask(1), "each of 2 features"),
    ],
)
def test_a_bad_description_is_refused(query, message):
    with pytest.raises(ValueError, match=message):
        gallery([[1, 2]]).search(query, 5)


def test_a_refused_put_changes_nothing():
    found, photos = gallery([[1], [5]]), Photos.anonymous(2)
    codings = Codings(np.arange(2), np.arange(2), np.array([[5], [1]], dtype=np.uint8))
    for bad in (
        (replace(photos, key=np.zeros(2, dtype=np.int64)), codings),
        (photos, replace(codings, values=codings.values + 1)),
        (photos, replace(codings, values=codings.values.repeat(2, axis=1))),
        (photos, replace(codings, photo=codings.photo + 1)),
    ):
        with pytest.raises(ValueError):
            found.put(*bad)
    assert people(found, ask(1)) == [0, 1]
