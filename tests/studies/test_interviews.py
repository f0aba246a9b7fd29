from dataclasses import replace

import numpy as np
import pytest

from analytics.core.fitting.holdout import gallery_of, query_of
from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study
from retrieval.core.model import Model
from retrieval.core.records import Said, SexCode
from studies.core.evaluation import evaluate
from studies.core.interviews import interview, plan_for


@pytest.fixture(scope="module")
def study():
    return simulate(photos=1000, seed=0, train=0, test=40).study


@pytest.fixture(scope="module")
def hear(study):
    records, roster = (study.photos, study.codings), study.evidence().roster
    gallery = gallery_of(Model.euclidean(len(study.scales)), *records, roster=roster)
    return lambda witness, length: interview(gallery, plan_for(study.scales, []), witness, length)


def test_the_opening_facts_count_as_four_questions_and_no_mark_comes_free(study, hear):
    said = Said(SexCode.MALE, age=(58, 62), marks=(("tattoo", "neck"),))
    witness = replace(query_of(study.test, 0), answers=np.full(90, 2, np.uint8), said=said)
    heard = hear(witness, 5)
    assert heard.query.answers[:3].tolist() == [5, 2, 2]
    assert (heard.questions, np.count_nonzero(heard.query.answers)) == (5, 4)
    assert heard.query.said == replace(said, marks=())


def test_a_skipped_question_counts_as_asked(study, hear):
    heard = hear(replace(query_of(study.test, 0), answers=np.zeros(90, np.uint8), said=Said()), 7)
    assert (heard.questions, heard.query.answers.any()) == (7, False)


def test_a_witness_who_goes_on_to_the_end_is_heard_whole(study, hear):
    witness = replace(query_of(study.test, 0), answers=np.full(90, 2, np.uint8), said=Said())
    assert hear(witness, 200).query.answers.tolist() == witness.answers.tolist()


def test_a_new_departments_interview_usually_ends_by_eighteen_and_always_by_thirty(study):
    found = evaluate(study, questions="auto")["interview"]
    assert 12 < found["median_questions"] <= 18
    assert found["most_questions"] <= 30


def test_on_impressions_eight_questions_beat_the_papers_fifteen(shared_data):
    study = read_study(shared_data / "impressions")
    result = evaluate(replace(study, test=study.train[:200]), questions="auto")
    assert result["interview"]["median_questions"] <= 8
    assert result["interview"]["mean_rank"] * 1.4 < result["rankers"]["euclidean"]["mean_rank"]
