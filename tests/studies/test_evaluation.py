import json
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from analytics.core.rows import take
from analytics.core.score import score
from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study
from retrieval.core.records import Photos
from studies.core.evaluation import evaluate


@pytest.fixture(scope="module")
def study():
    return simulate(photos=300, seed=0, train=120, test=40).study


def test_a_score_is_mean_median_and_share_in_the_top_ten():
    assert score(np.array([1, 10, 10.5, 30.5])) == {
        "mean_rank": 13,
        "median_rank": 10.25,
        "top10": 0.5,
    }


def test_the_impressions_study_gives_its_published_figures_and_a_clear_gain(shared_data):
    rankers = evaluate(read_study(shared_data / "impressions"))["rankers"]
    expected = {"mean_rank": 110.44, "median_rank": 58.75, "top10": 0.167}
    assert rankers["euclidean"] == approx(expected, abs=0.005)
    assert rankers["matches"]["mean_rank"] == approx(209.67, abs=0.005)
    assert rankers["learned"]["mean_rank"] < 110.44 / 1.6


@pytest.mark.parametrize("train", [0, 10, 30])
def test_with_little_evidence_the_papers_ranker_stays(study, train):
    no_roster = replace(study, photos=Photos.anonymous(300))
    rankers = evaluate(no_roster, train=train)["rankers"]
    assert rankers["learned"] == rankers["euclidean"]


def test_test_searches_reach_nothing_but_the_scoring(study):
    scrambled = replace(study, test=replace(study.test, target=study.test.target[::-1]))
    honest, other = evaluate(study), evaluate(scrambled)
    assert honest["promotion"] == other["promotion"]
    assert (
        other["rankers"]["learned"]["mean_rank"] > 100 > honest["rankers"]["learned"]["mean_rank"]
    )


def test_options_add_their_parts_as_json(study):
    result = json.loads(
        json.dumps(evaluate(study, train=20, select=3, questions=1), allow_nan=False)
    )
    assert set(result["selection"]) == {
        "model",
        "hill_climb",
        "hybrid",
        "random_best",
        "random_mean",
    }
    assert result["interview"]["mean_rank"] > result["rankers"]["learned"]["mean_rank"]


def test_a_search_for_an_uncoded_target_is_counted_but_not_scored(study):
    codings = take(study.codings, study.codings.photo != study.test.target[0])
    result = evaluate(replace(study, codings=codings), train=0)
    assert (result["photos"], result["searches"], result["unscored"]) == (300, 39, 1)


def test_nothing_to_score_or_to_ask_is_refused(study):
    with pytest.raises(ValueError, match="no test search"):
        evaluate(replace(study, test=study.test[:0]))
    with pytest.raises(ValueError, match="at least one question"):
        evaluate(study, questions=0)
