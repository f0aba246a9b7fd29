"""What is typed where there is no number leads to nobody."""

import pytest

from mugshots.models import Offender, Photo
from tests.support.drivers import picture

pytest_plugins = ["tests.support.importing"]


def post(dept, what, **values):
    return dept.api("supervisor").post(f"/api/v1/{what}/", values, format="json")


@pytest.mark.parametrize("stand_in", ["Not Available", "N/A", " unknown ", "000000"])
def test_a_stand_in_typed_as_a_person_id_is_left_blank(dept, stand_in):
    replies = [post(dept, "offenders", surname=name, person_id=stand_in) for name in ("Ames", "Bo")]
    assert [reply.status_code for reply in replies] == [201, 201]
    address = f"/api/v1/offenders/{replies[0].data['id']}/"
    dept.api("supervisor").patch(address, {"person_id": stand_in}, format="json")
    assert [one.person_id for one in Offender.objects.all()] == ["", ""]


def test_a_stand_in_is_refused_as_a_booking_number(dept):
    offender = post(dept, "offenders", surname="Ames").data["id"]
    assert post(dept, "bookings", offender=offender, booking_number="Pending").status_code == 400
    assert post(dept, "bookings", offender=offender, booking_number="P-1").status_code == 201


def test_photos_that_come_alone_are_not_matched_by_a_cameras_count(load):
    load("Booking,Photo\n3001,IMG_2998.jpg\n3002,IMG_3001.jpg\n")
    counted = ["IMG_3001.jpg", "DSC_3001.JPG", "_MG_3001.jpg", "100_3001.jpg", "a/scan 3001.png"]
    counted += ["IMG-3001 (2).jpg", "IMG_3001_edited.jpg"]
    numbered = ["3002/IMG_3001.jpg", "3002_IMG_3001.jpg", "photo_3002.jpg"]
    counts = load(None, {name: picture(seed) for seed, name in enumerate(counted + numbered)})
    assert counts == {"photos_added": 3, "photos_rejected": 7}
    assert {photo.booking.booking_number for photo in Photo.objects.all()} == {"3002"}
