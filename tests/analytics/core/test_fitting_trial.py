from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from analytics.core.fitting import fit, refit, trial
from analytics.core.promotion import MIN_TARGETS
from retrieval.core.model import Model
from tests.analytics.core.evidence_cases import evidence_of, untidy_evidence, with_searches
from tests.retrieval.core.ranking_cases import World

UNEVEN = np.array([0.3, 3] * 4)
PAPER = Model.euclidean(8)


def recoded(world, count=120, searches=0):
    codings = np.vstack([world.view(UNEVEN), world.view(UNEVEN)[-count:]])
    photo = np.r_[:400, 400 - count : 400]
    rater = np.arange(len(photo)) % 7
    return evidence_of(codings, world.view(UNEVEN)[:searches], photo=photo, rater=rater)


def test_a_better_model_is_promoted():
    outcome = refit(World().evidence(UNEVEN), in_force=PAPER)
    assert outcome.trial.won and outcome.model is outcome.candidate
    assert outcome.basis == {"searches": 400, "second_codings": 0}


def test_second_codings_alone_can_promote_a_model():
    outcome = refit(recoded(World()), in_force=PAPER)
    assert outcome.model.kind == "learned"
    assert (outcome.trial.targets, outcome.basis["second_codings"]) == (120, 120)


def test_a_coding_that_plays_the_witness_is_not_in_the_gallery():
    rng = np.random.default_rng(0)
    noise = evidence_of(rng.integers(1, 6, (400, 8)), photo=np.arange(400) % 200)
    outcome = refit(noise, in_force=PAPER)
    assert min(outcome.trial.holder_mean_rank, outcome.trial.challenger_mean_rank) > 85
    assert outcome.model is PAPER


def test_too_few_targets_give_no_candidate_however_many_searches():
    world, target = World(), np.arange(400) % (MIN_TARGETS - 1)
    outcome = refit(
        evidence_of(world.view(), world.view(UNEVEN)[target], target=target), in_force=PAPER
    )
    assert (outcome.candidate, outcome.model, outcome.trial.targets) == (
        None,
        PAPER,
        MIN_TARGETS - 1,
    )


def test_searches_that_produced_their_own_lead_train_but_never_judge():
    evidence = World().evidence(UNEVEN)
    outcome = refit(with_searches(evidence, led=np.arange(400) >= 60), in_force=PAPER)
    assert outcome.trial.targets == 60
    assert outcome.candidate == fit(evidence)


def test_no_fold_is_fitted_on_the_people_that_judge_it(monkeypatch):
    fitted, judged, ranks = [], [], trial.Holdout.ranks

    def spy_fit(evidence):
        fitted.append(evidence)
        return fit(evidence)

    def spy_ranks(holdout, model, rows):
        if model.learned:
            twice = np.flatnonzero(np.bincount(fitted[-1].codings.photo) > 1)
            assert not np.isin(holdout.people[rows], [*fitted[-1].searches.target, *twice]).any()
            judged.extend(holdout.people[rows])
        return ranks(holdout, model, rows)

    monkeypatch.setattr(trial, "fit", spy_fit)
    monkeypatch.setattr(trial.Holdout, "ranks", spy_ranks)
    refit(recoded(World(), count=40, searches=40), in_force=PAPER)
    assert len(set(judged)) == 80


def test_a_learned_model_stays_until_new_evidence_gives_a_better_one():
    world = World(12)
    early, late = world.view(np.tile([0.3, 3], 6))[:60], world.view(np.tile([3, 0.3], 6))[60:]
    evidence = evidence_of(world.view(), np.vstack([early, late]))
    before = replace(evidence, searches=evidence.searches[:60])
    holder = fit(before)
    repeated = refit(before, in_force=holder)
    assert (repeated.trial.gain_interval, repeated.model) == ((0, 0), holder)
    assert refit(evidence, in_force=holder).trial.won


def test_the_values_of_keys_change_nothing():
    evidence = recoded(World(), searches=70)
    keys = np.random.default_rng(1).permutation(400) * 2**33
    renamed = replace(
        evidence,
        photos=replace(evidence.photos, key=keys, person=keys[::-1]),
        codings=replace(evidence.codings, rater=keys[evidence.codings.rater]),
    )
    one, other = (refit(each, in_force=PAPER) for each in (evidence, renamed))
    assert one.trial == other.trial
    assert np.array_equal(one.model.terms, other.model.terms)
    assert np.array_equal(
        one.model.encode(evidence.codings, 400), other.model.encode(renamed.codings, 400)
    )


@pytest.mark.filterwarnings("error")
@settings(deadline=None, derandomize=True, database=None, max_examples=40)
@given(untidy_evidence())
def test_any_evidence_gives_a_verdict(evidence):
    holder = Model.matches(evidence.features)
    outcome = refit(evidence, in_force=holder)
    assert (outcome.candidate is None) == (outcome.trial.targets < MIN_TARGETS)
    assert outcome.model is (outcome.candidate if outcome.trial.won else holder)
    assert np.isfinite(outcome.trial.gain_interval or 0).all()
