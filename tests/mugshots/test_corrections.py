"""Corrections by hand hold against imports, and tell what they changed."""

from datetime import date
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from ledger import replay
from mugshots.events.records import OffenderDetails
from mugshots.models import Booking, FormerKey, Offender, Photo
from mugshots.operations import merges
from mugshots.operations.imports import jobs, previews
from orders.operations import expungement
from tests.support.addresses import body
from tests.support.drivers import picture
from tests.support.people import (
    booking,
    correct,
    correct_as_first_release,
    import_as_first_release,
    person,
    roster,
)

pytest_plugins = ["tests.support.importing"]

ROW = '1207,S1,"Jonhson, Al",M,1990-01-01,,2020-01-01,170 cm,W'


@pytest.fixture(params=["now", "by the first release"])
def mend(request, dept, load):
    """ROW is imported. This corrects a record."""
    if request.param == "now":
        load(roster(ROW))
        return lambda record, **values: correct(dept, record, **values)
    names = {"surname": "Jonhson", "given_names": "Al"}
    said = OffenderDetails(person_id="S1", **names, sex="M", birth_date="1990-01-01", race="W")
    import_as_first_release(
        dept, said, booking_number="1207", booked_on="2020-01-01", height_cm=170
    )
    return lambda record, **values: correct_as_first_release(dept, record, **values)


def previewed(dept, text):
    file = SimpleUploadedFile("a.csv", text.encode())
    job = jobs.upload(dept.act("supervisor"), kind="roster", file=file, photos=None)
    return body(dept.browser("supervisor").get(f"/admin/mugshots/import/{job}/change/"))


def test_a_correction_and_a_cleared_field_survive_the_same_file(dept, load, mend):
    mend(person("1207"), surname="Johnson", race="")
    mend(booking("1207"), height_cm=185, booked_on=None)
    before = dept.position
    assert (load(roster(ROW)), dept.position) == ({"unchanged": 1}, before)
    assert load(roster(ROW.replace("1207", "1300").replace("2020", "2022"))) == {"created": 1}
    assert (person("1207").surname, person("1207").race) == ("Johnson", "")
    assert (booking("1207").height_cm, booking("1207").booked_on) == (185, None)


def test_only_a_value_that_changed_in_the_source_replaces_one_and_the_preview_lists_it(
    dept, load, mend
):
    mend(person("1207"), surname="Johnson", given_names="Alan")
    mend(booking("1207"), height_cm=185)
    assert "would be replaced" not in previewed(dept, roster(ROW))
    changed = roster(ROW.replace("170", "190").replace("Jonhson", "Johnston"))
    page = previewed(dept, changed)
    assert "surname was set to “Johnson” by hand, and would become “Johnston”" in page
    assert "height was set to “185 cm” by hand, and would become “190 cm”" in page
    assert page.count("by hand, and would") == 2
    assert load(changed) == {"updated": 1}
    assert (person("1207").name, booking("1207").height_cm) == ("Johnston, Alan", 190)
    assert replay.differences() == {}


def test_an_older_file_undoes_no_correction(dept, load):
    older, newer = roster(ROW), roster(ROW.replace("170", "172").replace("Jonhson", "Jhonson"))
    load(older), load(newer)
    correct(dept, person("1207"), surname="Johnson")
    correct(dept, booking("1207"), height_cm=185)
    earlier = roster('900,S1,"Jonson, Al",M,,,2010-01-01')
    assert [load(older), load(newer), load(earlier)] == [{"unchanged": 1}] * 2 + [{"created": 1}]
    assert (person("1207").surname, booking("1207").height_cm) == ("Johnson", 185)


def test_a_replacement_is_listed_however_far_down_the_roster(dept, load, monkeypatch):
    monkeypatch.setattr(previews, "ROWS", 2)
    load(roster(ROW))
    correct(dept, booking("1207"), height_cm=185)
    assert "Row 5</th><td>Booking 1207" in previewed(
        dept, roster("1", "2", "3", ROW.replace("170", "190"))
    )


def test_the_old_file_finds_a_record_whose_number_and_id_were_corrected(dept, load, mend):
    mend(person("1207"), person_id="S2")
    mend(booking("1207"), booking_number="1270")
    assert load(roster(ROW), {"1207.jpg": picture()})["unchanged"] == 1
    assert load(roster('1400,s1,"Jonhson, Al",M,,,2021-01-01')) == {"created": 1}
    assert Offender.objects.get().person_id == "S2"
    assert sorted(Booking.objects.values_list("booking_number", flat=True)) == ["1270", "1400"]
    assert Photo.objects.get().booking == booking("1270")


def test_a_number_or_id_that_was_given_by_mistake_is_free_for_its_true_owner(dept, load):
    load(roster(ROW))
    correct(dept, person("1207"), person_id="")
    correct(dept, booking("1207"), booking_number="1270")
    owner = roster('1207,S1,"Strake, Cato",M,,,2020-01-01')
    assert [load(owner), load(roster(ROW)), load(owner)] == [{"created": 1}] + [
        {"unchanged": 1}
    ] * 2
    found = [(person(n).surname, person(n).person_id) for n in ("1270", "1207")]
    assert found == [("Jonhson", ""), ("Strake", "S1")]


def test_the_upgrade_finds_former_numbers_as_a_replay_does(dept):
    own = dept.book(person_id="A", booking_number="01").booking
    correct_as_first_release(dept, own.offender, person_id="B")
    correct_as_first_release(dept, own, booking_number="2")
    FormerKey.objects.all().delete()
    import_module("mugshots.migrations.0002_photo_kinds_and_former_keys").find_former_keys(
        apps, None
    )
    assert sorted(FormerKey.objects.values_list("key", flat=True)) == ["1", "A"]
    assert replay.differences() == {}


def test_a_history_shows_old_and_new_values_until_they_are_expunged(dept, load):
    load(roster(ROW))
    correct(dept, own := person("1207"), surname="Johnson")
    correct(dept, booking("1207"), height_cm=None)
    browser = dept.browser("everything")
    page = body(browser.get(f"/admin/mugshots/offender/{own.id}/history/"))
    assert "surname from “Jonhson” to “Johnson”" in page
    assert "height from “170 cm” to blank" in page
    expungement.expunge(dept.system, subject=own.id, reference="5")
    assert "Jonhson" not in body(browser.get("/api/v1/events/"))


@pytest.mark.parametrize("birth", [{"birth_date": "2021-01-01"}, {"birth_year": 2021}])
def test_a_birth_after_a_booking_is_refused_by_every_door(dept, load, birth):
    load(roster('1,A,"Ash, Al",,,,2020-01-01'))
    api, own = dept.api("supervisor"), person("1")
    assert api.patch(f"/api/v1/offenders/{own.id}/", birth).status_code == 400
    form = dept.browser("supervisor").post(
        f"/admin/mugshots/offender/{own.id}/change/", {"surname": "Ash"} | birth
    )
    assert "after one of this person" in body(form)
    assert load(roster('2,A,"Ash, Al",,2020-06-01,,2026-01-01')) == {"rejected": 1}
    child = api.post("/api/v1/offenders/", {"person_id": "C"} | birth).data["id"]
    early = {"offender": child, "booking_number": "3", "booked_on": "2020-01-01"}
    assert api.post("/api/v1/bookings/", early).status_code == 400
    assert load(roster("3,C,,,,,2020-01-01")) == {"rejected": 1}
    assert api.post(f"/api/v1/offenders/{own.id}/merge/", {"into": child}).status_code == 400
    assert (person("1").birth_date, person("1").birth_year) == (None, None)


def test_an_empty_offender_is_refused(dept):
    api, own = dept.api("supervisor"), dept.book().booking.offender_id
    assert api.post("/api/v1/offenders/", {"surname": " "}).status_code == 400
    assert api.patch(f"/api/v1/offenders/{own}/", {"surname": ""}).status_code == 400
    form = dept.browser("supervisor").post("/admin/mugshots/offender/add/", {"surname": ""})
    assert ("Enter something" in body(form), Offender.objects.count()) == (True, 1)


def test_undoing_a_merge_returns_the_records_that_came_with_it(dept):
    numbers, act = "ABCD", dept.system
    a, b, c, d = (dept.book(booking_number=n).booking.offender_id for n in numbers)

    def holders():
        return [person(n).id for n in numbers]

    for offender, into in ((a, b), (b, c), (c, d)):
        merges.merge(act, offender=offender, into=into)
    merges.undo_merge(act, offender=b)
    assert holders() == [b, b, d, d]
    merges.undo_merge(act, offender=c)
    merges.merge(act, offender=c, into=b)
    merges.undo_merge(act, offender=c)
    assert holders() == [b, b, c, d]
    merges.undo_merge(act, offender=a)
    assert (holders(), replay.differences()) == ([a, b, c, d], {})


def test_numbers_and_ids_are_found_in_any_letter_case(dept):
    dept.book(booking_number="Ab-1", person_id="Cd-2", booked_on=date(2020, 1, 1))
    api = dept.api("supervisor")
    for query in (
        "bookings/?booking_number=aB-1",
        "offenders/?person_id=cD-2",
        "offenders/?search=AB-1",
    ):
        assert len(api.get(f"/api/v1/{query}").data["results"]) == 1


def test_an_expunged_person_id_takes_no_old_booking_by_hand(dept):
    gone, api = dept.book(person_id="S1").booking.offender_id, dept.api("supervisor")
    other = dept.book(booked_on=date(2020, 1, 1)).booking.offender_id
    expungement.expunge(dept.system, subject=gone, reference="5")
    assert api.patch(f"/api/v1/offenders/{other}/", {"person_id": "s1"}).status_code == 409
    again = api.post("/api/v1/offenders/", {"person_id": "S1"}).data["id"]
    old = {"offender": again, "booking_number": "9", "booked_on": "2020-01-01"}
    assert api.post("/api/v1/bookings/", old).status_code == 409
