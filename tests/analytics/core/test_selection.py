from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from pytest import approx

from analytics.core.coded_gallery import CodedGallery
from analytics.core.selection import score_methods, select_by_model
from analytics.core.selection.model import Rules
from analytics.core.selection.ranks import SubsetRanker
from analytics.core.selection.search import RivalPairs, best_random_set, hill_climb, random_sets
from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study
from retrieval.core.gallery import Gallery
from retrieval.core.model import Model
from retrieval.core.records import Query
from tests.analytics.core.evidence_cases import (
    asked_only,
    evidence_of,
    noisy_evidence,
    untidy_evidence,
    with_searches,
)


def ranker_of(evidence, rivals=None):
    return SubsetRanker(CodedGallery.of(evidence), rivals)


def test_tied_photos_share_their_middle_rank():
    evidence = evidence_of([[2], [4], [3], [5]], [[3]])
    assert ranker_of(evidence).ranks(evidence.searches, [0]).tolist() == [2.5]


def test_a_feature_that_the_coder_could_not_see_costs_the_gallerys_mean():
    # Against an answer of 1 the others cost 0, 1 and 16, so the blank costs 17/3.
    evidence = evidence_of([[0, 3], [1, 3], [2, 3], [5, 3]], [[1, 3]])
    assert ranker_of(evidence).ranks(evidence.searches, [0, 1]).tolist() == [3]


def test_a_search_with_no_answer_in_the_set_ties_everyone():
    evidence = evidence_of([[1, 1], [2, 2], [3, 3], [4, 4]], [[1, 0]])
    assert ranker_of(evidence).ranks(evidence.searches, [1]).tolist() == [2.5]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(untidy_evidence())
def test_subset_ranks_equal_the_live_rankers(evidence):
    features = evidence.features
    live = Gallery(Model.euclidean(features))
    live.put(evidence.photos, evidence.codings)
    ranker = ranker_of(evidence)
    in_set = np.arange(features) != 1
    searches = ranker.gallery.holding(evidence.searches)
    shown = np.isin(ranker.gallery.row_of_photo[searches.target], ranker.rivals)
    searches = searches[shown & (searches.answers * in_set).any(axis=1)][:20]
    assert ranker.ranks(searches, np.flatnonzero(in_set)).tolist() == [
        live.rank_of(Query(answers * in_set), int(evidence.photos.person[target]))
        for answers, target in zip(searches.answers, searches.target, strict=True)
    ]


def test_a_sample_of_rivals_estimates_the_whole_gallerys_mean_rank():
    evidence = noisy_evidence([1] * 4, photos=6000, searches=300)
    exact = ranker_of(evidence).ranks(evidence.searches, range(4)).mean()
    assert ranker_of(evidence, 1000).ranks(evidence.searches, range(4)).mean() == approx(
        exact, rel=0.05
    )


def test_with_no_searches_the_model_takes_informative_features_and_avoids_copies():
    codings = [[3, a, a, b] for a in range(1, 6) for b in (1, 5)]
    assert select_by_model(evidence_of(codings), 2) == (1, 3)


def test_the_model_puts_consistent_features_first():
    assert select_by_model(noisy_evidence([3, 0.3, 1]), 3) == (1, 2, 0)


def test_the_model_passes_over_a_feature_that_witnesses_skip():
    evidence = noisy_evidence([0.3, 0.7])
    assert select_by_model(evidence, 1) == (0,)
    evidence.searches.answers[30:, 0] = 0
    assert select_by_model(evidence, 1) == (1,)


def test_a_feature_that_was_seldom_asked_is_not_taken_for_skipped():
    evidence = noisy_evidence([0.3, 1.2, 1.2])
    asked = evidence.searches.asked.copy()
    asked[30:, 0] = False
    assert select_by_model(asked_only(evidence, asked), 1) == (0,)


def test_a_few_lucky_answers_do_not_outweigh_many_good_ones():
    evidence = noisy_evidence([0.5] * 3 + [3] * 40)
    asked = np.random.default_rng(0).random(evidence.searches.asked.shape) < 0.05
    asked[:, :3] = True
    assert set(select_by_model(asked_only(evidence, asked), 3)) == {0, 1, 2}


def test_searches_that_produced_the_lead_do_not_sway_the_model():
    evidence = noisy_evidence([3, 2, 1, 0.3])
    led = with_searches(evidence, led=np.ones(len(evidence.searches), dtype=np.bool_))
    no_searches = replace(evidence, searches=evidence.searches[:0])
    assert select_by_model(led, 4) == select_by_model(no_searches, 4) != (3, 2, 1, 0)


def test_pins_come_first_and_exclusions_never():
    evidence = noisy_evidence([0.3, 0.6, 1, 3])
    assert select_by_model(evidence, 2, pinned=[3], excluded=[0]) == (3, 1)
    assert select_by_model(evidence, 1, pinned=[3, 2]) == (2, 3)
    assert select_by_model(evidence, 99, excluded=[1]) == (0, 2, 3)


def test_an_empty_department_gets_the_catalogues_first_features():
    assert select_by_model(evidence_of(np.empty((0, 5))), 3) == (0, 1, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 0}, "at least one"),
        ({"k": 1, "pinned": [2]}, "not in the catalogue"),
        ({"k": 1, "pinned": [0], "excluded": [0]}, "both pinned and excluded"),
    ],
)
def test_impossible_rules_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        select_by_model(noisy_evidence([1, 1]), **options)


@pytest.mark.parametrize("seed", [(), (11, 0, 1, 2)])
def test_no_single_swap_improves_on_a_climbers_set(seed):
    evidence = noisy_evidence(np.linspace(2, 0.8, 12), searches=40)
    ranker, rules = ranker_of(evidence), Rules.of(12, 4, pinned=[0], excluded=[10])
    found = hill_climb(RivalPairs.of(ranker, evidence.searches), rules, seed)
    assert rules.allow(found)
    neighbours = [{*found, new} - {old} for old in found[1:] for new in {*rules.free} - {*found}]
    assert ranker.ranks(evidence.searches, found).mean() <= min(
        ranker.ranks(evidence.searches, list(features)).mean() for features in neighbours
    )


def test_the_best_random_set_has_the_lowest_mean_rank_of_the_hundred():
    evidence = noisy_evidence(np.linspace(2, 0.5, 20), searches=40)
    ranker, rules = ranker_of(evidence), Rules.of(20, 4, pinned=[0], excluded=[19])
    sets = random_sets(rules)
    assert len(sets) == 100 and all(map(rules.allow, sets))
    assert best_random_set(RivalPairs.of(ranker, evidence.searches), rules) == min(
        sets, key=lambda features: ranker.ranks(evidence.searches, features).mean()
    )


def test_the_hill_climber_flatters_itself_on_its_own_searches():
    study = simulate(photos=400, seed=0, train=20, test=300).study
    own = score_methods(study.evidence(), study.train, 10)
    held_out = score_methods(study.evidence(), study.test, 10)
    assert own["hill_climb"]["mean_rank"] < own["model"]["mean_rank"]
    assert held_out["hill_climb"]["mean_rank"] > held_out["model"]["mean_rank"]


def test_with_no_training_searches_the_climbers_fall_back_on_the_model():
    study = simulate(photos=100, seed=0, train=0, test=50).study
    scores = score_methods(study.evidence(), study.test, 5)
    assert list(scores) == ["model", "hill_climb", "hybrid", "random_best", "random_mean"]
    assert scores["hill_climb"] == scores["hybrid"] == scores["model"]


def test_scoring_needs_a_test_search():
    evidence = noisy_evidence([1])
    with pytest.raises(ValueError, match="no test search"):
        score_methods(evidence, evidence.searches[:0], 1)


def test_on_real_ratings_the_models_ten_beat_all_fifteen(shared_data):
    study = read_study(shared_data / "impressions")
    every = score_methods(study.evidence(0), study.test, 15)["model"]
    assert every == approx({"mean_rank": 110.44, "median_rank": 58.75, "top10": 0.167}, abs=0.005)
    assert score_methods(study.evidence(), study.test, 10)["model"]["mean_rank"] < 100
