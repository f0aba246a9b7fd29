import numpy as np
import pytest
from pytest import approx

from analytics.core.selection import score_methods
from analytics.core.simulator import describe, simulate, with_errors
from analytics.core.simulator.faces import SCALES


@pytest.fixture(scope="module")
def crowd():
    return simulate(photos=4000, seed=0, train=500, test=500, second_codings=0.25)


@pytest.fixture(scope="module")
def look(crowd):
    return {scale.key: crowd.faces[:, index] for index, scale in enumerate(SCALES)}


@pytest.mark.parametrize("seed", [1, 2])
def test_a_thousand_photos_rank_about_as_the_papers_did(seed):
    study = simulate(photos=1000, seed=seed).study
    every = score_methods(study.evidence(0), study.test, 90)["model"]
    assert 6 <= every["mean_rank"] <= 20 and every["top10"] >= 0.85
    ten = score_methods(study.evidence(), study.test, 10)
    assert 20 <= ten["model"]["mean_rank"] <= 60
    assert 150 <= ten["random_mean"]["mean_rank"] <= 280


def test_the_seed_draws_the_people_and_not_the_features(crowd):
    other = simulate(photos=4000, seed=1, train=0, test=0)
    assert not np.array_equal(other.faces, crowd.faces)
    assert other.faces.mean(axis=0) == approx(crowd.faces.mean(axis=0), abs=0.12)


def test_searches_and_second_codings_change_neither_people_nor_first_codings(crowd):
    plain = simulate(photos=4000, seed=0, train=0, test=0)
    assert np.array_equal(plain.faces, crowd.faces)
    assert np.array_equal(plain.study.codings.values, crowd.study.codings.values[:4000])


@pytest.mark.parametrize("photos", [2, 3, 700])
def test_training_and_test_have_no_target_in_common(photos):
    study = simulate(photos=photos, seed=0).study
    assert (len(study.train), len(study.test)) == (300, 1000)
    assert not set(study.train.target) & set(study.test.target)


def test_a_second_coding_is_by_another_of_the_thirteen_raters(crowd):
    codings = crowd.study.codings
    assert len(set(codings.photo[4000:])) == 1000 and len(set(codings.rater)) == 13
    assert (codings.rater[4000:] != codings.rater[codings.photo[4000:]]).all()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("beard", "moustache"),
        ("build", "cheeks"),
        ("age", "hair_greying"),
        ("age", "forehead_lines"),
        ("age", "hair_recession"),
        ("skin_tone", "hair_shade"),
        ("skin_tone", "eye_shade"),
    ],
)
def test_features_that_go_together_are_correlated(look, one, other):
    assert np.corrcoef(look[one], look[other])[0, 1] > 0.4


def test_the_people_are_plausible(crowd, look):
    assert (crowd.faces.min(), crowd.faces.max()) == (1, 5)
    assert crowd.female.mean() == approx(0.15, abs=0.02)
    for key in ("beard", "moustache", "crown_baldness"):
        assert (look[key][crowd.female] == 1).all()
    for key in ("scars", "tattoos", "freckles"):
        assert (look[key] < 1.5).mean() > 0.8
    assert (look["fringe"][look["crown_baldness"] > 3] == 1).all()
    assert np.histogram(look["skin_tone"], np.arange(0.5, 6))[0].min() > 0.05 * 4000


def test_witnesses_differ_in_accuracy_and_in_skipping(crowd):
    faces = crowd.faces[:1].repeat(500, axis=0)
    answers = describe(faces, np.random.default_rng(0))
    error = (np.abs(answers - faces) * (answers > 0)).sum(axis=1) / (answers > 0).sum(axis=1)
    assert error.max() > 2 * np.median(error)
    assert np.ptp((answers == 0).mean(axis=1)) > 0.4


def test_an_error_changes_an_answer_and_leaves_a_skip_alone():
    answers = np.tile(np.arange(6, dtype=np.uint8), (200, 1))
    spoiled = with_errors(answers, 1, np.random.default_rng(0))
    expected = [{0}] + [{1, 2, 3, 4, 5} - {level} for level in range(1, 6)]
    assert [set(column) for column in spoiled.T.tolist()] == expected


@pytest.mark.parametrize("bad", [{"photos": 1}, {"seed": -1}, {"train": -1}, {"second_codings": 2}])
def test_impossible_settings_are_refused(bad):
    with pytest.raises(ValueError, match=r"at least 2|negative|from 0 to 1"):
        simulate(**{"photos": 10, "seed": 0} | bad)
