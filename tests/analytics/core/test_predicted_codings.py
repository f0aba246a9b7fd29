import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from analytics.core.fitting import fit, refit
from analytics.core.fitting.holdout import gallery_of
from analytics.core.fitting.predictions import with_photo_model
from analytics.core.rows import take
from retrieval.core.model import Model
from retrieval.core.records import Filters, Query
from tests.analytics.core.prediction_cases import Pictured
from tests.retrieval.core.ranking_cases import part

PLAIN = Model.euclidean(8)


@cache
def case(coded=None, seen=4, photos=400):
    world = Pictured(seen=seen, photos=photos)
    evidence = world.predicted_evidence(coded)
    return evidence, fit(evidence), [Query(answers) for answers in world.view(0.8)]


def gallery(model, evidence):
    return gallery_of(model, evidence.photos, evidence.codings, evidence.predicted)


def ranks(model, evidence, witnesses):
    found = gallery(model, evidence)
    return np.array([found.rank_of(query, row) for row, query in enumerate(witnesses)])


def test_predictions_improve_the_ranks_of_coded_photos():
    evidence, model, witnesses = case()
    unaided = fit(replace(evidence, predicted=None))
    assert model.blend and not unaided.predictions
    assert (
        ranks(model, evidence, witnesses).mean() < 0.85 * ranks(unaided, evidence, witnesses).mean()
    )


def test_a_prediction_that_codings_do_not_follow_gets_no_weight():
    evidence, model, _ = case()
    noisy = evidence.predicted.copy()
    noisy[:, 4:] = np.random.default_rng(0).integers(1, 242, (400, 4))
    assert fit(replace(evidence, predicted=noisy)).predictions.earned[4:].tolist() == [0] * 4
    assert (
        model.encode(evidence.codings, 400, noisy)
        == model.encode(evidence.codings, 400, evidence.predicted)
    ).all()


@pytest.mark.parametrize("seen", [2, 8])
def test_uncoded_photos_hold_their_share_of_the_belief_however_little_the_model_sees(seen):
    evidence, model, witnesses = case(coded=750, seen=seen, photos=1500)
    found, belief = gallery(model, evidence), []
    for query in witnesses[::3]:
        costs = found._costs(query)[0].values * model.unit
        likelihood = np.exp(costs.min() - costs)
        belief.append(likelihood[750:].sum() / likelihood.sum())
    assert np.mean(belief) == pytest.approx(0.5, abs=0.06)


def test_uncoded_people_are_found_with_no_witness_yet():
    evidence, _, witnesses = case(coded=200, seen=8)
    model = with_photo_model(PLAIN, replace(evidence, searches=evidence.searches[:0]))
    assert model.kind == "euclidean"
    before, after = gallery(PLAIN, evidence), gallery(model, evidence)
    assert (before.coverage(Filters()).uncoded, after.coverage(Filters()).uncoded) == (200, 0)
    assert ranks(model, evidence, witnesses)[200:].mean() < 40


@pytest.mark.parametrize("learned", [False, True])
@pytest.mark.parametrize("assessed", [1, 8])
def test_coding_a_photo_in_part_or_whole_does_not_make_it_harder_to_find(learned, assessed):
    evidence, _, witnesses = case(coded=200)
    ranker = fit(replace(evidence, predicted=None)) if learned else PLAIN
    model, values = with_photo_model(ranker, evidence), evidence.codings.values.copy()
    values[:100, assessed:] = 0
    coded = replace(evidence.codings, values=values)
    before, after = (
        ranks(model, replace(evidence, codings=codings), witnesses[:100]).mean()
        for codings in (take(coded, slice(100, None)), coded)
    )
    assert after < before * (1.1 if assessed == 1 else 0.9)


@pytest.mark.parametrize(("noise", "least", "most"), [(0.3, 0.7, 0.95), (2, 0.05, 0.35)])
def test_second_codings_measure_how_far_a_coding_is_trusted(noise, least, most):
    world = Pictured()
    evidence = world.predicted_evidence()
    twice = take(evidence.codings, np.tile(np.arange(400), 2))
    twice = replace(twice, values=np.vstack([world.view(noise), world.view(noise)]))
    trust = with_photo_model(PLAIN, replace(evidence, codings=twice)).trust
    assert least < trust.beside[4:].mean() <= most


def test_predictions_that_codings_refute_move_nobody():
    evidence, _, _ = case()
    shuffled = replace(evidence, predicted=evidence.predicted[::-1])
    assert not with_photo_model(PLAIN, shuffled).predictions.earned.any()


def test_a_ranker_stored_with_no_trust_still_reads_a_coded_photo_by_its_coding_alone():
    evidence, _, _ = case(coded=200)
    stored = with_photo_model(PLAIN, evidence).to_data()
    del stored["trust"]
    codes = Model.from_data(stored).encode(evidence.codings, 400, evidence.predicted)
    assert (codes[:200] == PLAIN.encode(evidence.codings, 200)).all() and codes[200:, :4].all()


def test_a_photo_with_no_prediction_is_read_as_if_there_were_no_photo_model():
    evidence, model, _ = case()
    unaided, predicted = fit(replace(evidence, predicted=None)), evidence.predicted.copy()
    predicted[:50] = 0
    codes = model.encode(evidence.codings, 400, predicted)
    assert (codes[:50] == unaided.encode(evidence.codings, 400)[:50]).all()
    assert (codes[50:] != unaided.encode(evidence.codings, 400)[50:]).any()


@pytest.mark.parametrize("learned", [False, True])
def test_the_explanation_adds_up_to_the_cost_that_ranked_the_photo(learned):
    evidence, model, witnesses = case(coded=200)
    model = model if learned else with_photo_model(PLAIN, evidence)
    found, query = gallery(model, evidence), replace(witnesses[0], certain=np.arange(8) < 2)
    costs = found._costs(query)[0].values * model.unit
    for photo in (0, 199, 200, 399):
        total = sum(each.cost for each in found.explain(query, photo))
        assert total == pytest.approx(costs[photo], rel=1e-4)


def test_a_gallery_that_caught_up_ranks_as_one_built_afresh():
    evidence, model, witnesses = case(coded=200)
    grown = gallery(model, replace(evidence, codings=take(evidence.codings, slice(100))))
    for rows in np.array_split(np.arange(100, 200), 40):
        grown.put(*part(evidence.photos, evidence.codings, rows), evidence.predicted[rows])
    afresh = gallery(model, evidence)
    assert (
        grown.search(witnesses[0], 400).photos.tolist()
        == afresh.search(witnesses[0], 400).photos.tolist()
    )


def test_a_model_with_predictions_survives_storage_and_a_longer_catalogue():
    evidence, model, _ = case(coded=200)
    assert Model.from_data(json.loads(json.dumps(model.to_data()))) == model
    codings = replace(evidence.codings, values=np.pad(evidence.codings.values, ((0, 0), (0, 1))))
    wider = model.widened(9).encode(codings, 400, np.pad(evidence.predicted, ((0, 0), (0, 1))))
    assert (wider[:, :8] == model.encode(evidence.codings, 400, evidence.predicted)).all()
    assert len(set(wider[:200, 8])) == 1 and not wider[200:, 8].any()


def test_a_blend_must_win_its_trial_against_the_learned_ranker_in_force():
    evidence, model, _ = case()
    unaided = fit(replace(evidence, predicted=None))
    assert refit(evidence, in_force=unaided).model == model
    assert not refit(evidence, in_force=model).trial.won
