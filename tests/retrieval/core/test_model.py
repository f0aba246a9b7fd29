import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from retrieval.core.matrix import from_code
from retrieval.core.model import Model
from retrieval.core.scan import SHIFT, WIDEST_GAP
from tests.analytics.core.evidence_cases import evidence_of
from tests.retrieval.core.ranking_cases import KINDS, World, ask, gallery, model_of


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_survives_json_exactly(kind):
    model = model_of(kind, 9)
    copy = Model.from_data(json.loads(json.dumps(model.to_data(), allow_nan=False, sort_keys=True)))
    codings = evidence_of(World(9).view(), rater=np.arange(400) % 4).codings
    assert copy == model
    assert np.array_equal(copy.encode(codings, 400), model.encode(codings, 400))
    assert np.array_equal(copy.terms, model.terms)


@pytest.mark.parametrize(
    "change", [{"format": 0}, {"kind": "learned"}, {"kind": "x"}, {"features": 0}]
)
def test_data_that_is_not_a_model_is_refused(change):
    with pytest.raises(ValueError):
        Model.from_data(Model.euclidean(3).to_data() | change)


@pytest.mark.parametrize("kind", KINDS)
def test_appended_features_count_and_leave_the_others_alone(kind):
    model, codings = model_of(kind, 9), World(9, photos=30).view()
    wider = np.column_stack([codings, np.arange(30) % 5 + 1])
    before, after = gallery(codings, model=model), gallery(wider, model=model.widened(10))
    query = ask(*codings[0])
    assert np.array_equal(
        before.search(query, 5).people, after.search(ask(*codings[0], 0), 5).people
    )
    assert set(after.search(ask(*[0] * 9, 5), 6).people) == set(range(4, 30, 5))


def test_a_model_cannot_lose_features():
    with pytest.raises(ValueError, match="lose"):
        Model.euclidean(3).widened(2)


@pytest.mark.parametrize("kind", KINDS)
def test_whole_number_costs_follow_the_curves_without_overflow(kind):
    model, codes = model_of(kind, 9), np.arange(1, 242)
    scale, offset, _ = np.split(model.terms, 3, axis=-1)
    assert np.abs((codes * scale - offset) >> SHIFT).max() <= WIDEST_GAP
    centre, weight, cap, _ = (each[..., None] for each in vars(model.curves).values())
    exact = np.minimum(weight * (from_code(codes) - centre) ** 2, cap)
    assert model.cost_table[0][..., codes] * model.unit == approx(exact, rel=0.08, abs=0.05)


def test_a_second_coding_that_agrees_is_believed_more():
    found = gallery([[3, 5], [3, 5], [3, 5]], photo=[0, 1, 1], model=model_of("learned", 2))
    once, twice = (found.explain(ask(0, 5), key)[0].expected for key in (0, 1))
    assert twice > once


def test_a_certain_answer_weighs_more_and_eliminates_no_one():
    found = gallery(
        [[1, 3], [5, 3]],
        model=Model("learned", 2, replace(model_of("learned", 2).learned, certainty=2.0)),
    )
    plain, sure = ask(1, 3), ask(1, 3, certain=np.array([True, False]))
    assert found.explain(sure, 1)[0].cost == approx(2 * found.explain(plain, 1)[0].cost, rel=0.05)
    assert found.search(sure, 5).people.tolist() == [0, 1]
