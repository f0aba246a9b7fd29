from collections import Counter
from dataclasses import replace

import pytest

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from retrieval.core.interview import Outlook
from witnesses.core.interview import SKIPS_TO_LEAVE, Plan, Turn, choose
from witnesses.core.interview_length import MOST_QUESTIONS, USUAL_QUESTIONS

GROUP = {scale.key: scale.group for scale in DEFAULT_CATALOGUE}
HAIR = [key for key, group in GROUP.items() if group == "Hair"]
PLAN = Plan(dict(enumerate(DEFAULT_CATALOGUE)), selected=["skin_tone", "beard", "hair_length"])


def outlook(photos=500.0, usual=0.2, people=1_000_000, **bits):
    return Outlook([bits.get(key, usual) for key in GROUP], [0.9] * len(GROUP), photos, people)


def play(plan=PLAN, answer=lambda key: 2, view=None, given=()):
    """Every choice, for a witness who goes on to the end."""
    turns, choices = list(given), []
    while choice := choose(plan, turns, lambda: view or outlook()):
        choices.append(choice)
        turns.append(Turn(choice.feature, choice.why, answer(choice.feature), choice.enough))
    return choices


def before_the_offer(choices):
    return [choice for choice in choices if not choice.enough]


def test_the_parts_that_stood_out_come_first_and_are_marked():
    choices = play(replace(PLAN, stood_out=["Nose", "Ears"]), view=outlook(nostrils=0.3))
    assert [GROUP[choice.feature] for choice in choices[:6]] == ["Nose"] * 3 + ["Ears"] * 3
    assert choices[0].feature == "nostrils"
    assert [choice.why for choice in choices[:8]] == ["stood_out"] * 6 + ["fixed"] * 2


def test_no_offer_comes_before_the_parts_that_stood_out_however_little_they_tell():
    choices = play(replace(PLAN, stood_out=["Nose"]), view=outlook(usual=0.0))
    assert [choice.left for choice in choices[:6]] == [5, 4, 3, 2, 1, 0]


def test_an_opening_question_measures_skips_even_in_a_part_that_stood_out():
    first = play(replace(PLAN, stood_out=["Skin"]))[0]
    assert (first.feature, first.why) == ("skin_tone", "fixed")


@pytest.mark.parametrize("fixed", [False, True])
def test_nothing_senseless_stated_or_settled_is_ever_asked(fixed):
    plan = replace(PLAN, fixed=fixed, settled=["age"], stood_out=["Hair"])
    plan = replace(plan, selected=["hair_curl", "age", "beard", "build"])
    given = [Turn("hair_length", "statement", 1), Turn("beard", "statement", 2)]
    asked = {choice.feature for choice in play(plan, given=given)}
    assert not asked & {"hair_length", "hair_curl", "hair_volume", "beard", "age"}
    assert "build" in asked


def test_a_few_skips_leave_a_group_until_all_else_has_been_asked():
    view = outlook(**dict.fromkeys(HAIR, 2.0))
    choices = play(answer=lambda key: None if key in HAIR else 2, view=view)
    groups = [GROUP[choice.feature] for choice in choices]
    assert groups[2 : 2 + SKIPS_TO_LEAVE] == ["Hair"] * SKIPS_TO_LEAVE
    assert set(groups[SKIPS_TO_LEAVE - len(HAIR) :]) == {"Hair"}


def test_one_skip_already_turns_to_a_part_that_tells_nearly_as_much():
    plan, view = replace(PLAN, selected=[]), outlook(nose_width=0.52, eye_size=0.5)

    def after(value):
        return choose(plan, [Turn("nostrils", "adaptive", value)], lambda: view).feature

    assert (after(2), after(None)) == ("nose_width", "eye_size")


def test_a_witness_who_saw_little_is_offered_the_photos_sooner():
    view = outlook(usual=0.12)
    saw_nothing = before_the_offer(play(answer=lambda key: None, view=view))
    assert len(saw_nothing) < len(before_the_offer(play(view=view))) / 1.5


def test_the_offer_comes_sooner_the_fewer_photos_are_left_to_save():
    few, many = (before_the_offer(play(view=outlook(photos))) for photos in (2.0, 500.0))
    assert len(few) == 2
    assert len(many) > 12


@pytest.mark.parametrize("people", [1_000, 1_000_000])
def test_only_a_description_that_is_still_vague_goes_past_the_usual_length(people):
    clear, vague = (play(view=outlook(share * people, people=people)) for share in (0.02, 0.1))
    assert len(before_the_offer(clear)) == USUAL_QUESTIONS
    assert len(before_the_offer(vague)) == MOST_QUESTIONS
    assert vague[USUAL_QUESTIONS - 3].left > 10


def test_a_womans_beard_and_baldness_are_asked_about_last():
    choices = play(replace(PLAN, woman=True, stood_out=["Hair"]), view=outlook(crown_baldness=1))
    assert {"beard", "crown_baldness"} < {choice.feature for choice in choices[-5:]}


def test_the_offer_is_never_later_than_the_limit_whatever_is_owed():
    keys = list(GROUP)[:40]
    plan = replace(PLAN, selected=keys, pinned=keys, stood_out=list(GROUP.values()), facts=4)
    assert len(before_the_offer(play(plan, view=outlook(1e6, 2.0)))) == MOST_QUESTIONS - 4


def test_progress_counts_down_to_the_offer_which_then_stays_while_they_go_on():
    choices = play()
    count = len(before_the_offer(choices))
    assert [choice.left for choice in choices[:count]] == list(range(count, 0, -1))
    assert all(choice.enough for choice in choices[count:])
    assert sorted(choice.feature for choice in choices) == sorted(GROUP)


def test_a_question_outside_the_set_is_drawn_by_lot_before_the_offer():
    drawn = Counter(
        choice.feature
        for seed in range(0, 800, 100)
        for choice in before_the_offer(play(replace(PLAN, seed=seed, facts=4)))
        if choice.why == "random"
    )
    assert drawn.total() >= 8
    assert len(drawn) > 4
    assert not drawn.keys() & PLAN.selected


def test_the_fixed_interview_asks_the_set_then_three_by_lot_and_never_scans():
    choices = play(replace(PLAN, fixed=True, stood_out=["Nose"]), view="not to be read")
    assert [choice.feature for choice in choices[:3]] == PLAN.selected
    assert [(choice.why, choice.left) for choice in choices[2:7]] == [
        ("fixed", 4),
        ("random", 3),
        ("random", 2),
        ("random", 1),
        ("fixed", 0),
    ]
