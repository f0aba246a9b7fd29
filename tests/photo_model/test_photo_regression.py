import tracemalloc

import numpy as np
import pytest

from photo_model.core import gaussian_process
from photo_model.core.active_learning import most_instructive
from photo_model.core.regression import fit_regression
from retrieval.core.matrix import from_code
from tests.analytics.core.evidence_cases import evidence_of
from tests.analytics.core.prediction_cases import Pictured


def fitted(embeddings, values, **terms):
    return fit_regression(embeddings, evidence_of(values, **terms).codings)


@pytest.mark.parametrize("length", [5, 90])
def test_a_held_out_error_is_that_of_a_ridge_fit_without_the_photo(monkeypatch, length):
    monkeypatch.setattr(gaussian_process, "_LOG_PENALTIES", np.log([2.0]))
    monkeypatch.setattr(gaussian_process, "_LOG_NOISES", np.log([0.5]))
    rng = np.random.default_rng(0)
    x, trust = rng.normal(size=(30, length)), rng.uniform(1, 3, 30)
    z, y = rng.normal(size=(2, 30, 1))
    errors = gaussian_process.fit_correction(x, z, y, trust).errors
    design = np.column_stack([np.ones(30), z, x])
    penalty = np.diag([*0.5 / gaussian_process._SPREADS**2] + [2.0] * length)
    for row in range(30):
        weighted = design.T * trust * (np.arange(30) != row)
        weights = np.linalg.solve(weighted @ design + penalty, weighted @ y)
        assert errors[row] == pytest.approx(y[row] - design[row] @ weights, abs=1e-5)


def test_a_photos_own_coding_does_not_move_its_prediction():
    world = Pictured(photos=150, length=200)
    low, high = world.view(), world.view()
    high[:] = low
    low[0], high[0] = 1, 5
    fits = [fitted(world.embeddings, values) for values in (low, high)]
    held_out = [from_code(fit.held_out[0, :4]) for fit in fits]
    in_sample = [from_code(fit.regression.predict(world.embeddings[:1])[0, :4]) for fit in fits]
    assert np.abs(held_out[1] - held_out[0]).max() < 0.1
    assert (in_sample[1] - in_sample[0]).min() > 0.3


def test_a_feature_that_is_not_in_the_picture_gets_no_prediction():
    world = Pictured(features=40, seen=4, photos=200, length=300)
    fit = fitted(world.embeddings, world.view())
    expected = [True] * 4 + [False] * 36
    assert (fit.agreement.earned > 0).tolist() == expected
    assert fit.held_out.any(axis=0).tolist() == expected
    assert fit.regression.predict(world.embeddings).any(axis=0).tolist() == expected


def test_features_coded_on_few_photos_are_fitted_on_those_alone():
    world = Pictured(photos=1000)
    values = world.view()
    values[100:, 1], values[3:, 2] = 0, 0
    fit = fitted(world.embeddings, values)
    slope = np.polyfit(world.faces[100:, 1], from_code(fit.held_out[100:, 1]), 1)[0]
    assert slope > 0.6
    assert fit.agreement.count[:3].tolist() == [1000, 100, 3]
    assert not fit.held_out[:, 2].any()


def test_identical_pictures_or_identical_codings_teach_nothing():
    world = Pictured(photos=80)
    assert not fitted(0 * world.embeddings, world.view()).held_out.any()
    assert not fitted(world.embeddings, 0 * world.view() + 3).held_out.any()


def test_memory_grows_with_the_photos_and_not_with_their_square():
    world = Pictured(photos=10_000)
    codings = evidence_of(world.view()).codings
    tracemalloc.start()
    fit_regression(world.embeddings, codings)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10_000**2 / 2


def test_a_coding_of_the_wrong_photo_is_far_and_an_attentive_one_is_not():
    world = Pictured(features=12, seen=12, photos=500)
    fit = fitted(world.embeddings, world.view())
    attentive = world.view()
    assert fit.regression.far_from(fit.held_out, attentive).mean() < 0.01
    assert fit.regression.far_from(fit.held_out, np.roll(attentive, 1, axis=0)).mean() > 0.8
    assert not fit.regression.far_from(fit.held_out, 0 * attentive).any()


def test_lessons_cover_the_kinds_of_face_that_nobody_has_coded_and_pass_over_a_freak():
    rng = np.random.default_rng(0)
    kinds = np.repeat([0, 1, 2, 3], [30, 30, 30, 1])
    pool = np.eye(4, 20)[kinds] * np.where(kinds == 3, 12, 8)[:, None] + rng.normal(
        0, 0.3, (91, 20)
    )
    taught = np.eye(4, 20)[[0] * 200] * 8 + rng.normal(0, 0.3, (200, 20))
    assert sorted(kinds[most_instructive(taught, pool, 2)]) == [1, 2]
    assert sorted(most_instructive(taught[:0], pool, 500)) == list(range(91))
