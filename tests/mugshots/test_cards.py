"""A form that acts on a person shows their name and face."""

import pytest

from mugshots.models import Duplicate, Offender
from tests.support.addresses import body


@pytest.fixture
def two(dept):
    return [
        dept.book(surname=name, person_id=id, booking_number=f"{id}-1", birth_date="1990-01-01")
        for name, id in (("Pellam", "P"), ("Strake", "S"))
    ]


def shows(page, *photos):
    text = body(page)
    return all(p.booking.offender.name in text and f"/photos/{p.id}/" in text for p in photos)


def test_a_merge_shows_both_people_and_acts_only_on_those_shown(dept, two):
    third, browser = dept.book(person_id="T"), dept.browser("supervisor")
    own, other = (photo.booking.offender_id for photo in two)
    address = f"/admin/mugshots/offender/{own}/do/merge/"
    assert shows(browser.get(address), two[0])
    assert "Find and compare" in body(browser.get(address))
    assert "into itself" in body(browser.post(address, {"person_id": "p"}))
    assert shows(browser.post(address, {"booking_number": "s-1"}), *two)
    assert shows(browser.post(address, {"person_id": "T", "confirmed": other}), two[0], third)
    assert not Offender.objects.exclude(merged_into=None).exists()
    browser.post(address, {"person_id": "s", "confirmed": other})
    assert Offender.objects.get(id=own).merged_into == other
    undo = body(browser.get(address.replace("merge", "undo-merge")))
    assert all(f"/photos/{photo.id}/" in undo for photo in two)


def test_adding_a_booking_and_judging_a_pair_show_whom_they_concern(dept, two):
    twin, browser = (
        dept.book(surname="Pellam", birth_date="1990-01-01"),
        dept.browser("supervisor"),
    )
    adding = "/admin/mugshots/booking/add/"
    assert shows(browser.get(f"{adding}?offender={two[0].booking.offender_id}"), two[0])
    assert shows(browser.post(adding, {"offender": two[0].booking.offender_id}), two[0])
    assert "First find the offender" in body(browser.get(f"{adding}?offender=nobody"))
    for step in ("merge", "dismiss"):
        page = browser.get(f"/admin/mugshots/duplicate/{Duplicate.objects.get().id}/do/{step}/")
        assert shows(page, two[0], twin)
