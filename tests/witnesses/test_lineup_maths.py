import numpy as np
import pytest

from witnesses.core import lineups

NAN = np.nan


def test_fillers_fit_the_description_resemble_the_suspect_and_are_no_twins():
    description, suspect = np.array([4, 2, NAN, NAN]), np.array([4.0, 2, 3, 3])
    twin, distant, close, misfit, uncoded = range(5)
    candidates = np.array(
        [[4, 2, 3, 3], [4, 2, 1, 5], [4, 2, 2, 4], [1, 5, 3, 3], [NAN, NAN, 1, 1]]
    )
    chosen = lineups.best_fillers(description, suspect, candidates)
    assert chosen == [close, distant]
    assert not {twin, misfit, uncoded} & set(chosen)


def test_an_unrated_suspect_gets_the_fillers_that_fit_best():
    candidates = np.array([[3.0, 2], [4, 2], [1, 5]])
    assert lineups.best_fillers(np.array([4.0, 2]), np.full(2, NAN), candidates) == [1, 0]


def test_an_extreme_description_is_fitted_by_whoever_is_nearer_than_a_middling_face():
    candidates = np.array([[3.4, 2.6], [2.8, 3.2]])
    assert lineups.best_fillers(np.array([5.0, 1]), np.array([5.0, 1]), candidates) == [0]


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
