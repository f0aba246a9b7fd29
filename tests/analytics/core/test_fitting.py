"""What one fit learns. Each test plants an effect, and most check its absence too."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx

from analytics.core.fitting import fit
from analytics.core.fitting.shrinkage import shrink
from analytics.core.simulator import simulate
from retrieval.core.model import Model
from tests.analytics.core.evidence_cases import (
    asked_only,
    evidence_of,
    untidy_evidence,
    with_searches,
)
from tests.retrieval.core.ranking_cases import World, ask, gallery, levels, mean_rank

UNEVEN = np.array([0.3, 3] * 4)


def test_estimates_that_agree_are_pooled_and_those_that_differ_are_kept():
    noise, precision, prior = (
        np.random.default_rng(0).normal(0, 0.1, 40),
        np.full(40, 100.0),
        np.zeros(40),
    )
    assert shrink(0.5 + noise, precision, prior, 1) == approx(np.full(40, 0.5), abs=0.07)
    truth = np.tile([-1, 1], 20)
    assert shrink(truth + noise, precision, prior, 1) == approx(truth + noise, abs=0.03)


@pytest.mark.parametrize("asked", [1, 0.3])
def test_features_that_witnesses_get_wrong_weigh_less(asked):
    world = World()
    model = fit(asked_only(world.evidence(UNEVEN), world.rng.random((400, 8)) < asked))
    gain, unseen = model.learned.answer_model.gain, world.evidence(UNEVEN)
    assert gain[::2].min() > gain[1::2].max()
    assert mean_rank(model, unseen) < 0.7 * mean_rank(Model.euclidean(8), unseen)


def test_second_codings_alone_teach_which_features_are_reliable():
    world = World()
    codings = np.vstack([world.view(UNEVEN), world.view(UNEVEN)[:100]])
    gain = fit(evidence_of(codings, photo=np.arange(500) % 400)).learned.answer_model.gain
    assert gain[::2].min() > 0.7 > 0.35 > gain[1::2].max()


def test_a_coding_is_corrected_by_the_features_that_go_with_it():
    world = World(4)
    world.faces[:, 1:3] = world.faces[:, :1]
    found = gallery([[5, 5, 3, 3], [1, 1, 3, 3]], model=fit(world.evidence()))
    high, low = ([part.expected for part in found.explain(ask(0, 0, 3, 3), key)] for key in (0, 1))
    assert high[0] - low[0] > 1.5
    assert high[1] == approx(low[1], abs=0.4)


def test_a_raters_lean_is_taken_out():
    world, rater = World(), np.arange(400) % 2
    evidence = evidence_of(world.view(bias=rater[:, None] - 0.5), world.view(), rater=rater)
    assert fit(evidence).learned.coding_model.raters.bias.mean(axis=1) == approx(
        [-0.47, 0.47], abs=0.08
    )


def test_a_rater_who_was_given_unusual_faces_is_not_taken_for_biased():
    world, rater = World(), np.arange(400) % 2
    world.faces += rater[:, None] - 0.5
    evidence = evidence_of(world.view(), world.view(), rater=rater)
    assert np.abs(fit(evidence).learned.coding_model.raters.bias).max() < 0.1


def test_one_gross_error_cannot_outweigh_everything_else():
    world = World(12)
    model, face = fit(evidence_of(world.view(0.1), world.view(0.1))), np.tile([1, 5], 6)
    near = face + np.tile([1, -1], 6) * (np.arange(12) < 8)
    codings, answers = np.vstack([face, near]), np.array([5, *face[1:]])
    assert gallery(codings, model=model).search(ask(*answers), 1).people == [0]


def test_a_poor_view_is_told_from_the_answers_and_ranked_better_for_it():
    study = simulate(photos=600, seed=100, test=2000).study
    learned, searches = fit(study.evidence()).learned, study.test
    poor = np.array([learned.poor_view.explains(answers) for answers in searches.answers])
    assert 0.03 < poor.mean() < 0.12
    unseen = replace(study.evidence(), searches=searches[poor])
    without = replace(learned, poor_view=replace(learned.poor_view, curves=learned.curves))
    ranks = [mean_rank(Model("learned", 90, each), unseen) for each in (learned, without)]
    assert ranks[0] < 0.9 * ranks[1]


def test_two_rare_answers_are_no_sign_of_a_poor_view():
    world = World(4)
    world.faces[:, :2] = 0
    assert not fit(world.evidence()).learned.poor_view.explains(ask(5, 5, 0, 0).answers)


@pytest.mark.parametrize(("noise", "low", "high"), [(0.2, 1.8, 3), (1.0, 1, 1), (2.0, 1, 1)])
def test_certainty_earns_weight_only_by_being_right(noise, low, high):
    world = World()
    certain = world.rng.random((400, 8)) < 0.3
    evidence = with_searches(world.evidence(np.where(certain, noise, 1.0)), certain=certain)
    assert low <= fit(evidence).learned.certainty <= high


def test_skip_rates_come_only_from_questions_asked_blind():
    world = World(2)
    blind = np.repeat(np.arange(400)[:, None] < 200, 2, axis=1)
    skipped = np.where(blind, world.rng.random((400, 2)) < [0.1, 0.6], [True, False])
    evidence = with_searches(evidence_of(world.view(), world.view() * ~skipped), asked_blind=blind)
    assert fit(evidence).learned.skip_rate == approx([0.1, 0.6], abs=0.08)


def test_a_feature_that_nobody_had_coded_counts_once_it_is_coded():
    world = World(3)
    model = fit(evidence_of(world.view() * [1, 1, 0], world.view()))
    found = gallery([[3, 3, 1], [3, 3, 5], [3, 3, 3]], model=model)
    assert found.search(ask(0, 0, 5), 3).people.tolist() == [1, 2, 0]


def test_five_hundred_features_can_be_fitted_on_fewer_photos():
    world = World(500, photos=100)
    evidence = world.evidence(4)
    unseen = evidence_of(evidence.codings.values, levels(world.view(4)))
    assert mean_rank(fit(evidence), unseen) < 3


@pytest.mark.filterwarnings("error")
@settings(deadline=None, derandomize=True, database=None, max_examples=40)
@given(untidy_evidence())
def test_any_evidence_gives_a_model_that_can_be_stored_and_used(evidence):
    model = fit(evidence)
    assert Model.from_data(json.loads(json.dumps(model.to_data(), allow_nan=False))) == model
    assert model.answer_odds.sum(axis=2) == approx(1)
    found = gallery(np.full((2, model.features), 3), model=model)
    assert found.rank_of(ask(*[5] * model.features), 0) == 1.5
