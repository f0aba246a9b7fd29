from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from retrieval.core import interview as policy
from retrieval.core.model import Model
from retrieval.core.records import Filters, SexCode
from studies.core.evaluation import interview
from tests.retrieval.core.ranking_cases import KINDS, World, ask, gallery, model_of


def suggest(found, query):
    return found.next_question(query, np.ones(len(query.answers), dtype=np.bool_))


@pytest.mark.parametrize("kind", KINDS)
def test_the_first_question_is_the_one_on_which_people_differ(kind):
    found = gallery([[3, 1], [3, 5]] * 20, model=model_of(kind, 2))
    suggestion = suggest(found, ask(0, 0))
    assert (suggestion.feature, suggestion.enough) == (1, False)
    assert 0.05 < suggestion.gain <= 1


def test_the_next_question_separates_the_people_still_likely():
    found = gallery([[1, 1, 3], [1, 5, 3], [5, 3, 1], [5, 3, 5]] * 10)
    assert [suggest(found, ask(answer, 0, 0)).feature for answer in (1, 5)] == [1, 2]


def test_people_outside_the_filters_do_not_steer_the_questions():
    found = gallery([[1, 3], [5, 3], [3, 1], [3, 5]], sex=[1, 1, 2, 2])
    for feature, sex in enumerate((SexCode.MALE, SexCode.FEMALE)):
        assert suggest(found, ask(0, 0, filters=Filters(sex=sex))).feature == feature


def test_a_question_is_worth_only_as_often_as_it_is_answered():
    def gain(skip_rate):
        learned = replace(model_of("learned", 1).learned, skip_rate=np.array([skip_rate]))
        return suggest(gallery([[1], [5]], model=Model("learned", 1, learned)), ask(0)).gain

    assert gain(0.75) == approx(gain(0.0) / 4)


def test_only_open_unanswered_questions_are_suggested():
    found = gallery([[1, 1, 3], [5, 5, 3]])
    assert found.next_question(ask(3, 0, 0), np.array([True, False, True])).feature == 2
    assert found.next_question(ask(3, 0, 0), np.array([True, False, False])) is None


def test_it_is_enough_when_no_question_separates_anyone():
    assert suggest(gallery([[1, 3], [5, 3]] * 20), ask(1, 0)).enough
    assert suggest(gallery([[1, 3]], searchable=[0]), ask(1, 0)).enough


def test_it_is_enough_when_the_likely_people_fit_on_a_page():
    found = gallery([[1, 1, 1], [1, 1, 5]] + [[5, 5, 3]] * 50)
    suggestion = suggest(found, ask(1, 1, 0))
    assert suggestion.gain > policy.ENOUGH_BITS
    assert suggestion.enough


def test_a_panel_stands_in_for_a_large_gallery(monkeypatch):
    found, query = gallery(World(4, photos=6000).view()), ask(5, 1, 0, 0)
    sampled = suggest(found, query).gain
    monkeypatch.setattr(policy, "PANEL", 6000)
    assert sampled == approx(suggest(found, query).gain, rel=0.15)


def test_an_interview_opens_with_the_selected_set_and_counts_a_skip_as_asked():
    found = gallery([[1, 3, 3, 3, 3], [5, 3, 3, 3, 3]] * 20)
    witness, selected = ask(1, 2, 3, 0, 5), (4, 3, 2, 1)
    assert interview(found, witness, selected, 3).answers.tolist() == [1, 0, 0, 0, 5]
    assert interview(found, witness, selected, 99).answers.tolist() == witness.answers.tolist()
