from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from retrieval.core import interview
from retrieval.core.model import Model
from retrieval.core.records import Filters, SexCode
from tests.retrieval.core.ranking_cases import KINDS, World, ask, gallery, model_of


@pytest.mark.parametrize("kind", KINDS)
def test_only_a_question_on_which_people_differ_tells_anything(kind):
    same, differing = (
        gallery([[3, 1], [3, 5]] * 20, model=model_of(kind, 2)).outlook(ask(0, 0)).bits
    )
    assert same < 0.02
    assert 0.05 < differing <= 1


def test_the_most_telling_question_separates_the_people_still_likely():
    found = gallery([[1, 1, 3], [1, 5, 3], [5, 3, 1], [5, 3, 5]] * 10)
    assert [np.argmax(found.outlook(ask(answer, 0, 0)).bits) for answer in (1, 5)] == [1, 2]


def test_people_outside_the_filters_do_not_steer_the_questions():
    found = gallery([[1, 3], [5, 3], [3, 1], [3, 5]], sex=[1, 1, 2, 2])
    for feature, sex in enumerate((SexCode.MALE, SexCode.FEMALE)):
        outlook = found.outlook(ask(0, 0, filters=Filters(sex=sex)))
        assert (np.argmax(outlook.bits), outlook.people) == (feature, 2)


def test_only_a_learned_model_knows_how_often_a_question_is_answered():
    learned = replace(model_of("learned", 1).learned, skip_rate=np.array([0.75]))
    found = gallery([[1], [5]], model=Model("learned", 1, learned))
    assert found.outlook(ask(0)).answer_rates == [0.25]
    assert gallery([[1], [5]]).outlook(ask(0)).answer_rates is None


def test_the_person_is_expected_in_the_middle_of_those_still_likely():
    found = gallery([[1, 1]] * 3 + [[5, 5]] * 50)
    assert found.outlook(ask(0, 0)).photos == approx(27)
    assert found.outlook(ask(1, 1)).photos == approx(2, abs=0.05)


def test_nothing_is_to_be_learned_of_an_empty_gallery():
    outlook = gallery([[1, 3]], searchable=[0]).outlook(ask(1, 0))
    assert (outlook.bits, outlook.photos) == ([0, 0], 0)


def test_a_panel_stands_in_for_a_large_gallery(monkeypatch):
    found, query = gallery(World(4, photos=6000).view()), ask(5, 1, 0, 0)
    sampled = found.outlook(query)
    monkeypatch.setattr(interview, "PANEL", 6000)
    whole = found.outlook(query)
    assert sampled.bits[2:] == approx(whole.bits[2:], rel=0.15)
    assert sampled.photos == approx(whole.photos, rel=0.25)
