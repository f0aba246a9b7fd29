from datetime import date

import numpy as np
import pytest

from ledger import store
from mugshots.events.catalogue import CatalogueEntry
from mugshots.events.records import Mark, OffenderDetails
from mugshots.models import Photo
from mugshots.operations import catalogue, codings, offenders, photos
from mugshots.queries import current_catalogue, streams_under
from orders.operations import expungement
from retrieval import matrices, operations, searches
from retrieval.filters import SearchFilters
from retrieval.searches import Description
from tests.support.drivers import INCIDENT, KEYS, look


def search(dept, answers=None, *, count=100, **terms):
    catalogue = current_catalogue(dept.department.id)
    description = Description(
        catalogue, terms.pop("incident", INCIDENT), answers or look(3), **terms
    )
    return searches.rank(description, count=count)


def photos_in(result):
    by_key = dict(Photo.with_sealed.values_list("position", "id"))
    return [by_key[key] for key in result.photos]


def order(*arguments, **terms):
    return photos_in(search(*arguments, **terms))


def test_the_order_is_euclidean_over_the_answered_features_alone(dept):
    gallery, answers = dept.fill(25), {"nose": 5, "brows": 1, "lips": 2}
    distance = {
        photo.id: sum(
            (photo.codings.get().values[key] - value) ** 2 for key, value in answers.items()
        )
        for photo in gallery
    }
    assert [distance[photo] for photo in order(dept, answers)] == sorted(distance.values())


def test_ellis_counts_matches_where_euclid_measures_distance(dept):
    near, exact_twice = dept.book(look(2, 2, 2)), dept.book(look(1, 1, 5))
    assert order(dept, look(1, 1, 1)) == [near.id, exact_twice.id]
    operations.choose_ranker(dept.act("analyst"), name="matches", reason="To compare")
    assert order(dept, look(1, 1, 1)) == [exact_twice.id, near.id]


def test_each_change_counts_in_the_very_next_search(dept):
    middling, newcomer, act = dept.book(look(3)), dept.book(), dept.act("administrator")
    assert set(order(dept, look(5))) == {middling.id, newcomer.id}
    assert search(dept).coverage.uncoded == 0
    coding = codings.record_coding(act, photo=newcomer.id, values=look(5))
    assert order(dept, look(5)) == [newcomer.id, middling.id]
    codings.correct_coding(act, coding=coding, values=look(1))
    assert order(dept, look(5)) == [middling.id, newcomer.id]
    photos.withdraw_photo(act, photo=middling.id, reason="Wrong person")
    assert order(dept, look(5)) == [newcomer.id]
    codings.withdraw_coding(act, coding=coding, reason="Careless")
    assert order(dept) == [newcomer.id]
    assert search(dept).position == dept.position


def test_a_matrix_that_caught_up_equals_one_built_afresh(dept):
    gallery, random = dept.fill(12), np.random.default_rng(1)
    for turn in range(15):
        values = look(*random.integers(1, 6, len(KEYS)).tolist())
        codings.record_coding(dept.system, photo=gallery[random.integers(12)].id, values=values)
        if turn == 7:
            catalogue.add_feature(
                dept.system, feature=CatalogueEntry(key="k", label="K", low="", high="")
            )
        caught_up = search(dept, look(1, 5, 2), seed=turn)
    del matrices._matrices[dept.department.id]
    assert search(dept, look(1, 5, 2), seed=turn) == caught_up


def test_an_erased_person_leaves_the_matrix(dept):
    kept, erased = dept.fill(2)
    assert search(dept).coverage.people == 2
    store.erase(dept.system.stamp, streams_under(erased.booking.offender), order="1")
    assert (order(dept), search(dept).coverage.people) == ([kept.id], 1)


def test_an_expungement_is_caught_up_without_a_rebuild_and_ranks_as_a_rebuild_would(dept):
    gallery, act = dept.fill(12), dept.act("supervisor")
    person = gallery[0].booking.offender_id
    later = dept.book(look(1, 5, 2), offender=person, booked_on=INCIDENT)
    terms = {"answers": look(1, 5, 2), "filters": SearchFilters(sex="M")}
    assert later.id in order(dept, **terms)
    held = matrices._matrices[dept.department.id]
    for subject in (later.booking_id, gallery[1].booking.offender_id):
        expungement.expunge(act, subject=subject, reference="1")
    caught_up = search(dept, **terms)
    assert matrices._matrices.pop(dept.department.id) is held
    assert caught_up == search(dept, **terms)
    assert set(photos_in(caught_up)) == {photo.id for photo in gallery} - {gallery[1].id}


def test_a_large_matrix_answers_under_its_old_model_until_the_new_one_is_built(dept, monkeypatch):
    monkeypatch.setattr(matrices, "QUICK_REBUILD", 0)
    dept.fill(2)
    search(dept)
    operations.choose_ranker(dept.system, name="matches", reason="To compare")
    late = dept.book(look(3))
    assert (search(dept).model, late.id in order(dept)) == ("euclidean", True)
    matrices.refresh(dept.department.id)
    assert search(dept).model == "matches"


def test_rule_7_a_person_appears_once_by_the_photo_nearest_the_incident(dept):
    old = dept.book(look(3), booked_on=date(2010, 1, 1))
    new = dept.book(look(1), offender=old.booking.offender_id, booked_on=date(2024, 1, 1))
    other = dept.book(look(2))
    assert order(dept, look(3)) == [other.id, new.id]
    assert order(dept, look(3), incident=date(2011, 1, 1)) == [old.id, other.id]


def test_ties_fall_differently_for_each_seed(dept):
    for _ in range(6):
        dept.book(look(3))
    assert order(dept, seed=1) == order(dept, seed=1)
    assert len({order(dept, seed=seed)[0] for seed in range(12)}) > 2


def test_rule_20_juveniles_are_left_out_by_default_and_unknown_ages_are_not(dept):
    booked = {"booked_on": date(2020, 5, 10)}
    adults = [dept.book(look(3), birth_date=date(2002, 5, 10), **booked), dept.book(look(3))]
    by_birth, _ = (
        dept.book(look(3), birth_date=date(2002, 5, 11), **booked),
        dept.book(look(3), age=17),
    )
    assert set(order(dept)) == {photo.id for photo in adults}
    details = OffenderDetails(birth_date=date(1992, 5, 11))
    offenders.correct_offender(dept.system, offender=by_birth.booking.offender_id, details=details)
    assert len(order(dept)) == 3
    dept.set_policy(include_juveniles=True)
    assert len(order(dept)) == 4


TATTOO = [Mark(kind="tattoo", place="neck")]


@pytest.mark.parametrize(
    ("name", "filters", "passes", "fails"),
    [
        ("sex", {"sex": "F"}, {"sex": "F"}, {"sex": "M"}),
        ("sex", {"sex": "F"}, {"sex": "X"}, {"sex": "M"}),
        (
            "born",
            {"age_from": 30},
            {"birth_date": date(1994, 6, 1)},
            {"birth_date": date(1994, 6, 2)},
        ),
        (
            "born",
            {"age_to": 30},
            {"birth_date": date(1993, 6, 2)},
            {"birth_date": date(1993, 6, 1)},
        ),
        (
            "born",
            {"age_from": 30},
            {"age": 25, "booked_on": date(2020, 1, 1)},
            {"age": 24, "booked_on": date(2020, 1, 1)},
        ),
        (
            "height_cm",
            {"height_from": 170, "height_to": 180},
            {"height_cm": 180},
            {"height_cm": 181},
        ),
        (
            "booked",
            {"booked_from": INCIDENT},
            {"booked_on": INCIDENT},
            {"booked_on": date(2024, 5, 31)},
        ),
        (
            "marks",
            {"marks": TATTOO},
            {"marks": [Mark(kind="tattoo")], "marks_checked": True},
            {"marks": [Mark(kind="tattoo", place="arm")], "marks_checked": True},
        ),
    ],
)
def test_rule_21_a_filter_removes_only_those_known_to_fail_it(dept, name, filters, passes, fails):
    kept = {dept.book(look(3), **passes).id, dept.book(look(3)).id}
    dept.book(look(3), **fails)
    result = search(dept, filters=SearchFilters(**filters))
    assert set(photos_in(result)) == kept
    assert (result.coverage.removed, result.coverage.remaining) == ({name: 1}, 2)


def test_rule_21_recorded_race_changes_nothing_that_ranking_reads(dept):
    photo = dept.book(look(3), surname="A", race="W")
    before = photo.matrix_row.facts, photo.matrix_row.looks
    details = OffenderDetails(surname="A", race="B")
    offenders.correct_offender(dept.system, offender=photo.booking.offender_id, details=details)
    photo.matrix_row.refresh_from_db()
    assert (photo.matrix_row.facts, photo.matrix_row.looks) == before
