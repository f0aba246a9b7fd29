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
from tests.support.station import INCIDENT, KEYS, look


def search(station, answers=None, *, count=100, **terms):
    catalogue = current_catalogue(station.department.id)
    description = Description(
        catalogue, terms.pop("incident", INCIDENT), answers or look(3), **terms
    )
    return searches.rank(description, count=count)


def photos_in(result):
    by_key = dict(Photo.with_sealed.values_list("position", "id"))
    return [by_key[key] for key in result.photos]


def order(*arguments, **terms):
    return photos_in(search(*arguments, **terms))


def test_the_order_is_euclidean_over_the_answered_features_alone(station):
    gallery, answers = station.fill(25), {"nose": 5, "brows": 1, "lips": 2}
    distance = {
        photo.id: sum(
            (photo.codings.get().values[key] - value) ** 2 for key, value in answers.items()
        )
        for photo in gallery
    }
    assert [distance[photo] for photo in order(station, answers)] == sorted(distance.values())


def test_ellis_counts_matches_where_euclid_measures_distance(station):
    near, exact_twice = station.book(look(2, 2, 2)), station.book(look(1, 1, 5))
    assert order(station, look(1, 1, 1)) == [near.id, exact_twice.id]
    operations.choose_ranker(station.act("analyst"), name="matches", reason="To compare")
    assert order(station, look(1, 1, 1)) == [exact_twice.id, near.id]


def test_each_change_counts_in_the_very_next_search(station):
    middling, newcomer, act = station.book(look(3)), station.book(), station.act("administrator")
    assert order(station, look(5)) == [middling.id]
    assert search(station).coverage.uncoded == 1
    coding = codings.record_coding(act, photo=newcomer.id, values=look(5))
    assert order(station, look(5)) == [newcomer.id, middling.id]
    codings.correct_coding(act, coding=coding, values=look(1))
    assert order(station, look(5)) == [middling.id, newcomer.id]
    photos.withdraw_photo(act, photo=middling.id, reason="Wrong person")
    assert order(station, look(5)) == [newcomer.id]
    codings.withdraw_coding(act, coding=coding, reason="Careless")
    assert order(station) == []
    assert search(station).position == station.position


def test_a_matrix_that_caught_up_equals_one_built_afresh(station):
    gallery, random = station.fill(12), np.random.default_rng(1)
    for turn in range(15):
        values = look(*random.integers(1, 6, len(KEYS)).tolist())
        codings.record_coding(station.system, photo=gallery[random.integers(12)].id, values=values)
        if turn == 7:
            catalogue.add_feature(
                station.system, feature=CatalogueEntry(key="k", label="K", low="", high="")
            )
        caught_up = search(station, look(1, 5, 2), seed=turn)
    del matrices._matrices[station.department.id]
    assert search(station, look(1, 5, 2), seed=turn) == caught_up


def test_an_erased_person_leaves_the_matrix(station):
    kept, erased = station.fill(2)
    assert search(station).coverage.people == 2
    store.erase(station.system.stamp, streams_under(erased.booking.offender), order="1")
    assert (order(station), search(station).coverage.people) == ([kept.id], 1)


def test_an_expungement_is_caught_up_without_a_rebuild_and_ranks_as_a_rebuild_would(station):
    gallery, act = station.fill(12), station.act("supervisor")
    person = gallery[0].booking.offender_id
    later = station.book(look(1, 5, 2), offender=person, booked_on=INCIDENT)
    terms = {"answers": look(1, 5, 2), "filters": SearchFilters(sex="M")}
    assert later.id in order(station, **terms)
    held = matrices._matrices[station.department.id]
    for subject in (later.booking_id, gallery[1].booking.offender_id):
        expungement.expunge(act, subject=subject, reference="1")
    caught_up = search(station, **terms)
    assert matrices._matrices.pop(station.department.id) is held
    assert caught_up == search(station, **terms)
    assert set(photos_in(caught_up)) == {photo.id for photo in gallery} - {gallery[1].id}


def test_a_large_matrix_answers_under_its_old_model_until_the_new_one_is_built(
    station, monkeypatch
):
    monkeypatch.setattr(matrices, "QUICK_REBUILD", 0)
    station.fill(2)
    search(station)
    operations.choose_ranker(station.system, name="matches", reason="To compare")
    late = station.book(look(3))
    assert (search(station).model, late.id in order(station)) == ("euclidean", True)
    matrices.refresh(station.department.id)
    assert search(station).model == "matches"


def test_rule_7_a_person_appears_once_by_the_photo_nearest_the_incident(station):
    old = station.book(look(3), booked_on=date(2010, 1, 1))
    new = station.book(look(1), offender=old.booking.offender_id, booked_on=date(2024, 1, 1))
    other = station.book(look(2))
    assert order(station, look(3)) == [other.id, new.id]
    assert order(station, look(3), incident=date(2011, 1, 1)) == [old.id, other.id]


def test_ties_fall_differently_for_each_seed(station):
    for _ in range(6):
        station.book(look(3))
    assert order(station, seed=1) == order(station, seed=1)
    assert len({order(station, seed=seed)[0] for seed in range(12)}) > 2


def test_rule_20_juveniles_are_left_out_by_default_and_unknown_ages_are_not(station):
    booked = {"booked_on": date(2020, 5, 10)}
    adults = [station.book(look(3), birth_date=date(2002, 5, 10), **booked), station.book(look(3))]
    by_birth, _ = (
        station.book(look(3), birth_date=date(2002, 5, 11), **booked),
        station.book(look(3), age=17),
    )
    assert set(order(station)) == {photo.id for photo in adults}
    details = OffenderDetails(birth_date=date(1992, 5, 11))
    offenders.correct_offender(
        station.system, offender=by_birth.booking.offender_id, details=details
    )
    assert len(order(station)) == 3
    station.set_policy(include_juveniles=True)
    assert len(order(station)) == 4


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
def test_rule_21_a_filter_removes_only_those_known_to_fail_it(
    station, name, filters, passes, fails
):
    kept = {station.book(look(3), **passes).id, station.book(look(3)).id}
    station.book(look(3), **fails)
    result = search(station, filters=SearchFilters(**filters))
    assert set(photos_in(result)) == kept
    assert (result.coverage.removed, result.coverage.remaining) == ({name: 1}, 2)


def test_rule_21_recorded_race_changes_nothing_that_ranking_reads(station):
    photo = station.book(look(3), surname="A", race="W")
    before = photo.matrix_row.facts
    details = OffenderDetails(surname="A", race="B")
    offenders.correct_offender(station.system, offender=photo.booking.offender_id, details=details)
    photo.matrix_row.refresh_from_db()
    assert photo.matrix_row.facts == before
