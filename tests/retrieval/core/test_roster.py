"""The roster's facts as soft evidence, on galleries small enough to reason about."""

from dataclasses import replace

import numpy as np
import pytest

from analytics.core.roster_fit import fit_roster
from analytics.core.rows import take
from analytics.core.simulator import simulate
from analytics.core.studies.roster_files import STUDY_DAY, born_at_age
from retrieval.core.gallery import Gallery
from retrieval.core.model import Model
from retrieval.core.records import Codings, Query, Said, SexCode
from retrieval.core.roster import Errors, Roster, level_of
from retrieval.core.roster_entries import RosterEntry, photos_of

KEYS = ("age", "height", "build", "hair_shade", "eye_shade", "skin_tone", "beard", "glasses")
KEYS += ("tattoos",)
NECK, ARM = ("tattoo", "neck"), ("tattoo", "arm")


def aged(years):
    return RosterEntry(born=tuple(map(int, born_at_age(years))))


def looking(**words):
    return RosterEntry(looks=words)


def gallery(entries, coded=(), person=None):
    """`coded` holds pairs of a row and its coding."""
    photos, found = photos_of(entries), Gallery(Model.euclidean(len(KEYS)), Roster(KEYS))
    rows = np.array([row for row, _ in coded], np.int64)
    values = np.array([levels(**each) for _, each in coded], np.uint8).reshape(-1, len(KEYS))
    photos = replace(photos, person=np.array(person)) if person else photos
    found.put(photos, Codings(rows, rows * 0, values))
    return found


def levels(**answers):
    return np.array([answers.get(key, 0) for key in KEYS], np.uint8)


def query(said=None, **answers):
    return Query(levels(**answers), incident=STUDY_DAY, said=said or Said())


@pytest.mark.parametrize(
    ("heard", "like", "unlike"),
    [
        (query(Said(sex=SexCode.FEMALE)), RosterEntry(sex="F"), RosterEntry(sex="M")),
        (query(Said(age=(25, 29))), aged(27), aged(60)),
        (query(Said(age=(50, 110))), aged(55), aged(35)),
        (query(age=5), aged(60), aged(27)),
        (query(Said(height_cm=(185, 190))), RosterEntry(height_cm=188), RosterEntry(height_cm=160)),
        (query(height=1), RosterEntry(height_cm=155), RosterEntry(height_cm=188)),
        (query(build=5), *(RosterEntry(height_cm=175, weight_kg=kg) for kg in (120, 60))),
        (query(build=1), looking(build="thin"), looking(build="heavy")),
        (query(hair_shade=5), looking(hair="BLK"), looking(hair="BLN")),
        (query(eye_shade=1), looking(eyes="BLU"), looking(eyes="BRO")),
        (query(skin_tone=1), looking(complexion="FAR"), looking(complexion="DRK")),
        (query(beard=5), looking(facial_hair="beard"), looking(facial_hair="none")),
        (query(glasses=4), looking(glasses="yes"), looking(glasses="no")),
        (query(Said(marks=(NECK,))), RosterEntry(marks=[NECK]), RosterEntry(marks_checked=True)),
        (query(tattoos=4), RosterEntry(marks=[NECK]), RosterEntry(marks=[ARM], marks_checked=True)),
    ],
)
def test_rule_21_a_fact_moves_people_but_excludes_no_one_and_an_unknown_lies_between(
    heard, like, unlike
):
    found = gallery([unlike, RosterEntry(), like])
    assert [found.rank_of(heard, person) for person in range(3)] == [3, 2, 1]


def test_an_unknown_costs_the_mean_of_those_who_are_known():
    found = gallery([RosterEntry(), *map(aged, (20, 30, 31, 70))])
    gains = [found.explain_clues(query(Said(age=(28, 32))), photo)[0][1] for photo in range(5)]
    assert (gains[0], sum(gains)) == pytest.approx((0, 0))
    assert gains[2] > 0


@pytest.mark.parametrize("place", ["neck", ""])
def test_a_neck_tattoo_lifts_its_owner_though_no_list_is_complete(place):
    owner = RosterEntry(marks=[NECK, ("tattoo", "")])
    found = gallery([*[RosterEntry()] * 8, RosterEntry(marks=[("scar", "neck")]), owner])
    assert found.rank_of(query(Said(marks=(("tattoo", place),))), 9) == 1


def test_a_mark_next_door_or_at_no_stated_place_lifts_less():
    marks = [NECK], [("tattoo", "face")], [("tattoo", "")], [ARM], *[[]] * 6
    found = gallery([RosterEntry(marks=each) for each in marks])
    ranks = [found.rank_of(query(Said(marks=(NECK,))), person) for person in range(5)]
    assert ranks == [1, 2.5, 2.5, 7, 7]


def test_a_mark_on_one_booking_lifts_the_photo_shown_from_another():
    found = gallery([RosterEntry(marks=[NECK]), *[RosterEntry()] * 3], person=[0, 1, 2, 0])
    heard = query(Said(marks=(NECK,)))
    assert found.search(heard, 1).photos.tolist() == [3]
    found.forget([0])
    assert found.rank_of(heard, 0) == 2


def test_a_coding_and_the_roster_make_one_expected_answer_in_which_the_coding_weighs_more():
    found = gallery([looking(hair="BLK")] * 2, coded=[(0, {"hair_shade": 1})])
    (both,), (alone,) = (found.explain(query(hair_shade=3), photo) for photo in range(2))
    assert 1 < both.expected < 2 < 4 < alone.expected
    assert found.explain_clues(query(hair_shade=3), 0) == []


def test_years_and_the_age_scale_are_one_comparison_with_the_roster():
    found, years = gallery([aged(27), aged(60)]), Said(age=(25, 29))
    both, alone = (found.explain_clues(each, 0) for each in (query(years, age=2), query(years)))
    assert [gain for _, gain in both] == [gain for _, gain in alone]
    assert [level_of("age", span) for span in ((18, 20), (25, 29), (60, 70))] == [1, 2, 5]


@pytest.fixture(scope="module")
def study():
    return simulate(photos=400, seed=3, train=200, test=100).study


def test_the_scan_orders_people_by_the_sum_of_their_explained_costs(study):
    found = Gallery(Model.euclidean(90), Roster(tuple(scale.key for scale in study.scales)))
    found.put(study.photos, take(study.codings, slice(0, None, 2)))
    heard = Query(study.test.answers[0], incident=STUDY_DAY, said=study.test.said[0])
    totals = [
        sum(part.cost for part in found.explain(heard, photo))
        - sum(gain for _, gain in found.explain_clues(heard, photo))
        for photo in found.search(heard, 400).photos[::5]
    ]
    assert len(totals) == 80
    assert np.diff(totals).min() > -0.002


def test_a_simulated_roster_has_gaps_and_still_finds_most_targets_in_the_first_eighth(study):
    photos, test = study.photos, study.test
    found = Gallery(Model.euclidean(90), Roster(tuple(scale.key for scale in study.scales)))
    found.put(photos, take(study.codings, slice(0)))
    ranks = [
        found.rank_of(Query(answers, incident=STUDY_DAY, said=said), target)
        for answers, said, target in zip(test.answers, test.said, test.target, strict=True)
    ]
    assert 0.03 < np.mean(photos.height_cm == 0) < 0.15
    assert np.mean(np.array(ranks) <= 50) > 0.65


def test_a_refit_learns_the_lean_of_a_departments_witnesses_and_starts_at_the_prior(study):
    evidence = replace(study.evidence(), roster=Roster(tuple(each.key for each in study.scales)))
    searches = evidence.searches
    taller = [
        replace(each, height_cm=each.height_cm and tuple(cm + 8 for cm in each.height_cm))
        for each in searches.said
    ]
    leaning = replace(evidence, searches=replace(searches, said=np.array(taller)))
    biases = [fit_roster(each).errors.height_cm.bias for each in (evidence, leaning)]
    assert biases == pytest.approx([0, 7], abs=1.5)
    assert fit_roster(replace(evidence, searches=searches[:0])).errors == Errors()
