import numpy as np
import pytest
from PIL import Image

from witnesses.core import lightness, lineups

NAN = np.nan
NEITHER = np.full(2, False)


def test_fillers_fit_the_description_resemble_the_suspect_and_are_no_twins():
    description, suspect = np.array([4, 2, NAN, NAN]), np.array([4.0, 2, 3, 3])
    twin, distant, close, misfit, uncoded = range(5)
    candidates = np.array(
        [[4, 2, 3, 3], [4, 2, 1, 5], [4, 2, 2, 4], [1, 5, 3, 3], [NAN, NAN, 1, 1]]
    )
    chosen = lineups.best_fillers(description, suspect, candidates, np.full(4, False))
    assert chosen == [close, distant]
    assert not {twin, misfit, uncoded} & set(chosen)


def test_one_salient_difference_rules_a_filler_out_however_alike_the_rest_is():
    suspect, salient = np.full(90, 2.0), np.arange(90) == 16
    description = np.where(np.arange(90) < 10, suspect, NAN)
    candidates = np.tile(suspect + np.arange(90) % 2, (4, 1))
    candidates[:, 16] = [4, NAN, 3, 2]
    assert lineups.best_fillers(description, suspect, candidates, salient) == [3, 2]
    assert len(lineups.best_fillers(description, suspect, candidates, salient & False)) == 4


def test_a_match_on_all_that_an_investigator_rated_as_salient_makes_no_twin():
    suspect, salient = np.array([4.0, 2, NAN]), np.array([False, True, False])
    description, candidates = np.array([4, NAN, NAN]), np.array([[4.0, 2, 5]])
    assert lineups.best_fillers(description, suspect, candidates, salient) == [0]


def test_an_unrated_suspect_gets_the_fillers_that_fit_best():
    candidates = np.array([[3.0, 2], [4, 2], [1, 5]])
    assert lineups.best_fillers(np.array([4.0, 2]), np.full(2, NAN), candidates, NEITHER) == [1, 0]


def test_an_extreme_description_is_fitted_by_whoever_is_nearer_than_a_middling_face():
    candidates = np.array([[3.4, 2.6], [2.8, 3.2]])
    assert lineups.best_fillers(np.array([5.0, 1]), np.array([5.0, 1]), candidates, NEITHER) == [0]


def test_a_suspect_stands_out_where_fewer_than_two_fillers_are_alike():
    fillers = np.array([[4, 5, 1], [5, 1, 1], [1, 1, 1], [1, 2, 1], [1, NAN, 1]])
    assert lineups.stands_out(np.array([5, 5, NAN]), fillers) == [1]


def test_mock_witnesses_pick_at_chance_among_equals_and_find_a_lone_match():
    description = np.array([5.0, 1, 5, 1])
    fair = lineups.mock_witness_shares(description, np.tile([4.0, 2, 4, 2], (6, 1)))
    assert fair == pytest.approx([1 / 6] * 6, abs=0.02)
    assert lineups.effective_size(fair) == pytest.approx(6, abs=0.05)
    biased = lineups.mock_witness_shares(description, np.array([description, *[[1, 5, 1, 5]] * 5]))
    assert biased[0] > 0.99
    assert lineups.effective_size(biased) < 1.05


@pytest.mark.parametrize(("grey", "expected"), [(0, 0), (10, 2.74), (119, 50.03), (255, 100)])
def test_lightness_is_cie_l_of_the_middle_whatever_the_background(grey, expected):
    photo = Image.new("RGB", (80, 100), "blue")
    photo.paste((grey,) * 3, (25, 35, 55, 65))
    assert lightness.face_lightness(photo) == pytest.approx(expected, abs=0.01)
