import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from analytics.core.coded_gallery import CodedGallery
from analytics.core.promotion import judge
from analytics.core.selection import IN_FORCE, choose_set, select_by_model
from analytics.core.selection.ranks import SubsetRanker
from analytics.core.selection.trial import FOLDS, HeldOut
from tests.analytics.core.evidence_cases import (
    asked_only,
    evidence_of,
    noisy_evidence,
    untidy_evidence,
    with_searches,
)

# Features 0 to 2 are good and the rest poor.
NOISE = [0.4] * 3 + [1.5] * 5
GOOD, POOR = (0, 1, 2), (5, 6, 7)


def held_out(evidence):
    return HeldOut(SubsetRanker(CodedGallery.of(evidence)), evidence.searches)


def mostly_asked(evidence, features, others, seed=0):
    asked = np.random.default_rng(seed).random(evidence.searches.asked.shape) < others
    asked[:, features] = True
    return asked_only(evidence, asked)


def misleading_evidence():
    """Witnesses reverse scale 0: full of information, and ruinous for the Euclidean ranker."""
    evidence = noisy_evidence([0, 1, 1, 1], photos=100, searches=2000)
    evidence.searches.answers[:, 0] = 6 - evidence.searches.answers[:, 0]
    return evidence


def test_with_no_set_in_force_the_models_is_taken_unless_it_has_just_lost():
    evidence = noisy_evidence(NOISE)
    choice = choose_set(evidence, k=3, in_force=None)
    assert (choice.method, choice.features) == ("model", select_by_model(evidence, 3))
    choice = choose_set(misleading_evidence(), k=2, in_force=None)
    assert choice.trials["model", choice.method].won and 0 not in choice.features


def test_another_method_is_used_when_it_beats_the_model_on_held_out_targets():
    choice = choose_set(misleading_evidence(), k=2, in_force=(0, 1))
    assert choice.method != "model" and 0 not in choice.features
    assert choice.trials["model", choice.method].won and choice.trials[IN_FORCE, choice.method].won


@pytest.mark.parametrize(("targets", "expected"), [(49, POOR), (50, GOOD)])
def test_a_better_set_takes_over_only_with_fifty_targets(targets, expected):
    choice = choose_set(noisy_evidence(NOISE, photos=targets), k=3, in_force=POOR)
    assert (set(choice.features), choice.targets) == (set(expected), targets)


def test_searches_that_produced_the_lead_never_judge():
    evidence = with_searches(noisy_evidence(NOISE), led=np.arange(150) >= 20)
    choice = choose_set(evidence, k=3, in_force=POOR)
    assert (choice.features, choice.method) == (POOR, IN_FORCE)
    assert "needs 50 known targets and the evidence has 20" in choice.reason


def test_the_set_in_force_keeps_its_order_when_it_is_chosen_again():
    for order in ((2, 0, 1), (1, 2, 0)):
        choice = choose_set(noisy_evidence(NOISE), k=3, in_force=order)
        assert (choice.features, choice.method) == (order, IN_FORCE)


def test_the_hill_climber_is_judged_on_held_out_targets_only():
    # Answers are pure chance but repeat for each target, so any leak would look like skill.
    target, own, reported = np.tile(np.arange(60), 3), [], []
    for seed in range(6):
        codings, answers = np.random.default_rng(seed).integers(1, 6, (2, 100, 60))
        evidence = evidence_of(codings, answers[target], target=target)
        climber = choose_set(evidence, k=5, in_force=None).methods["hill_climb"]
        ranker = SubsetRanker(CodedGallery.of(evidence))
        own.append(ranker.ranks(evidence.searches, climber["features"]).mean())
        reported.append(climber["mean_rank"]["value"])
    assert np.mean(own) < 38
    assert np.mean(reported) == pytest.approx(50.5, abs=5)


def test_a_method_whose_set_changes_from_fold_to_fold_must_win_by_more():
    folds = held_out(noisy_evidence(NOISE))
    holder, challenger = [(7,)] * FOLDS, [(fold,) for fold in range(FOLDS)]
    plain = judge(
        holder=folds.ranks(holder), challenger=folds.ranks(challenger), target=folds.people
    )
    trial = folds.trial(holder=holder, challenger=challenger)
    assert np.ptp(trial.gain_interval) == pytest.approx(np.sqrt(2) * np.ptp(plain.gain_interval))


@pytest.mark.parametrize(
    "rules", [{"k": 4}, {"k": 3, "pinned": [7]}, {"k": 3, "excluded": [0]}], ids=str
)
def test_a_set_that_breaks_the_rules_is_replaced_without_a_trial(rules):
    evidence = noisy_evidence(NOISE, searches=20)
    choice = choose_set(evidence, in_force=GOOD, **rules)
    assert (choice.method, choice.features) == ("model", select_by_model(evidence, **rules))


def test_when_both_sets_were_asked_the_trial_is_the_plain_promotion_test():
    folds = held_out(noisy_evidence(NOISE))
    holder, challenger = [POOR] * FOLDS, [GOOD] * FOLDS
    assert folds.trial(holder=holder, challenger=challenger) == judge(
        holder=folds.ranks(holder), challenger=folds.ranks(challenger), target=folds.people
    )


def test_a_better_set_wins_although_it_was_seldom_asked():
    evidence = mostly_asked(noisy_evidence(NOISE, photos=400, searches=400), POOR, 0.2)
    choice = choose_set(evidence, k=3, in_force=POOR)
    as_given = {name: method["mean_rank"]["value"] for name, method in choice.methods.items()}
    assert as_given["model"] > as_given[IN_FORCE]
    assert set(choice.features) == set(GOOD)


def test_borrowed_answers_do_not_promote_a_set_that_is_no_better():
    trials = [
        held_out(mostly_asked(noisy_evidence([1] * 8, searches=200, seed=s), POOR, 0.3, s)).trial(
            holder=[POOR] * FOLDS, challenger=[GOOD] * FOLDS
        )
        for s in range(30)
    ]
    assert sum(trial.won for trial in trials) <= 1


def test_answers_are_never_borrowed_from_another_fold():
    evidence = noisy_evidence([1])
    first_fold = held_out(evidence).fold == 0
    folds = held_out(asked_only(evidence, first_fold[:, None]))
    filled = folds.borrowing(evidence.searches.asked, np.random.default_rng(0))
    assert np.array_equal(filled.answers[:, 0] > 0, first_fold)


def test_the_choice_does_not_depend_on_how_people_and_photos_are_numbered():
    evidence = mostly_asked(noisy_evidence(NOISE, photos=3000, searches=80), POOR, 0.5)
    key, person = 10**9 + 7 * np.random.default_rng(0).permutation(6000).reshape(2, -1)
    renumbered = replace(evidence, photos=replace(evidence.photos, key=key, person=person))
    assert choose_set(renumbered, k=3, in_force=POOR) == choose_set(evidence, k=3, in_force=POOR)


@pytest.mark.filterwarnings("error")
@settings(max_examples=40, deadline=None, derandomize=True)
@given(untidy_evidence())
def test_any_evidence_gives_a_lawful_set_as_plain_data(evidence):
    last = evidence.features - 1
    data = choose_set(evidence, k=2, in_force=(0, last), pinned=[last]).to_data()
    assert repr(json.loads(json.dumps(data, allow_nan=False))) == repr(data)
    assert last in data["features"]
    assert len(set(data["features"])) == len(data["features"]) == min(2, last + 1)
