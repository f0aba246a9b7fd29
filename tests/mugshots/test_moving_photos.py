"""A photo that is moved from one person to another."""

import pytest

from ledger import replay
from ledger.verification import verify
from mugshots.models import Photo
from mugshots.operations import photos
from orders.operations import expungement, sealing
from tests.support.drivers import look

AWAY = "was moved away, to another person's booking."
HERE = "was moved here from another person's booking."


def moves(dept, photo):
    """As the History of the person whose photo it first was tells them."""
    address = f"/api/v1/offenders/{photo.booking.offender_id}/history/"
    told = dept.api("supervisor").get(address).data
    return [each["sentence"] for each in told if "moved" in each["sentence"]]


@pytest.fixture
def pair(dept):
    return dept.book(look(1), surname="Ashdown"), dept.book(surname="Birchall")


def test_each_history_tells_a_move_from_its_own_side(dept, pair):
    first, second = pair
    third = dept.book()
    for there in (second, third):
        photos.move_photo(dept.system, photo=first.id, booking=there.booking_id)
    assert [moves(dept, each) for each in (first, second, third)] == [
        [f"{first} {AWAY}"],
        [f"{first} {HERE}", f"{first} {AWAY}"],
        [f"{first} {HERE}"],
    ]
    address = f"/admin/mugshots/offender/{first.booking.offender_id}/history/"
    assert f"{first} was moved away" in dept.browser("supervisor").get(address).text


@pytest.mark.parametrize("order", [sealing.seal, expungement.expunge])
@pytest.mark.parametrize(("gone", "told"), [(0, HERE), (1, AWAY)])
def test_the_other_side_of_a_move_outlasts_an_order(dept, pair, order, gone, told):
    moved = pair[0]
    photos.move_photo(dept.system, photo=moved.id, booking=pair[1].booking_id)
    order(dept.system, subject=pair[gone].booking.offender_id, reference="1")
    assert moves(dept, pair[1 - gone]) == [f"{moved} {told}"]
    assert Photo.objects.filter(id=moved.id).exists() == (gone == 0)
    assert verify()
    assert replay.differences() == {}


def test_the_move_form_shows_both_people_before_it_acts(dept, pair):
    (first, second), browser = pair, dept.browser("supervisor")
    address = f"/admin/mugshots/photo/{first.id}/do/move/"
    form = {"booking_number": second.booking.booking_number}
    page = browser.post(address, form).text
    assert all(each in page for each in ("Ashdown", "Birchall", f"{second.id}"))
    assert Photo.objects.get(id=first.id).booking_id == first.booking_id
    browser.post(address, form | {"confirmed": second.booking_id})
    assert Photo.objects.get(id=first.id).booking_id == second.booking_id


def test_a_photos_forms_name_the_person_but_not_to_a_coder(dept, pair):
    photo, browser = pair[0], dept.browser("supervisor")
    pages = [f"{photo.id}/{page}/" for page in ("change", "reframe", "do/withdraw", "do/move")]
    for page in [*pages, f"add/?booking={photo.booking_id}"]:
        assert "Ashdown" in browser.get(f"/admin/mugshots/photo/{page}").text, page
    seen = dept.browser("coder").get(f"/admin/mugshots/photo/{pages[0]}")
    assert (seen.status_code, "Ashdown" in seen.text) == (200, False)
