from datetime import date

import pytest
from django import forms

from accounts import customs
from accounts.customs import INCH, POUND, Customs, usual_in
from mugshots.measure_fields import HeightField, WeightField
from tests.support.drivers import DepartmentDriver

AMERICAN = Customs("imperial", "mdy", "letter")


@pytest.mark.parametrize(
    ("zone", "usual"),
    [
        ("America/Chicago", AMERICAN),
        ("US/Eastern", AMERICAN),
        ("Pacific/Honolulu", AMERICAN),
        ("America/Toronto", Customs("metric", "ymd", "letter")),
        ("America/Sao_Paulo", Customs("metric", "dmy", "a4")),
        ("Europe/London", Customs("metric", "dmy", "a4")),
        ("UTC", Customs("metric", "", "a4")),
    ],
)
def test_the_default_follows_the_time_zone(zone, usual):
    assert usual_in(zone) == usual


def test_every_height_and_weight_reads_back_as_it_was_typed():
    with customs.override(AMERICAN):
        for inches in range(36, 96):
            typed = "{}′{}″".format(*divmod(inches, 12))
            assert AMERICAN.height(HeightField().clean(typed)) == typed
        for pounds in map(str, range(70, 600)):
            kg = WeightField().clean(pounds)
            assert AMERICAN.weight(kg, WeightField.pounds(pounds)) == f"{pounds} lb"


def test_a_weight_known_only_in_kilograms_is_shown_within_their_rounding():
    for kg in range(30, 300):
        assert round(int(AMERICAN.weight(kg, 1).split()[0]) * POUND) == kg
    assert AMERICAN.weight(82) == "180 lb"


def test_a_range_of_heights_takes_in_everyone_who_is_shown_at_its_ends():
    with customs.override(AMERICAN):
        low, high = (HeightField(end=end).clean("5'11") for end in ("from", "to"))
    assert list(range(low, high + 1)) == [cm for cm in range(250) if round(cm / INCH) == 71]


@pytest.mark.parametrize("typed", ["tall", "5.11", "5'13", "9" * 400, "-70"])
def test_a_height_that_cannot_be_read_is_refused_with_an_example(typed):
    with customs.override(AMERICAN), pytest.raises(forms.ValidationError, match="5′11″"):
        HeightField().clean(typed)


@pytest.mark.django_db
def test_a_choice_outlasts_a_change_of_time_zone_and_the_rest_follow_it(dept):
    api, address = dept.api("administrator"), f"/api/v1/departments/{dept.department.id}/"
    assert api.patch(address, {"units": "stones"}).status_code == 400
    assert api.patch(address, {"paper_size": "a4"}).status_code == 200
    assert api.patch(address, {"time_zone": "America/Denver"}).json()["paper_size"] == "a4"
    dept.department.refresh_from_db()
    assert dept.department.customs == Customs("imperial", "mdy", "a4")


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("zone", "shown", "typed_means"),
    [
        ("America/Chicago", "Mar 4, 2020", date(2021, 1, 2)),
        ("Europe/Dublin", "4 Mar 2020", date(2021, 2, 1)),
        ("America/Toronto", "2020-03-04", None),
        ("UTC", "4 Mar 2020", None),
    ],
)
def test_dates_are_shown_and_typed_in_the_departments_order(zone, shown, typed_means):
    dept = DepartmentDriver(time_zone=zone)
    booking = dept.book(booked_on=date(2020, 3, 4)).booking
    admin = dept.browser("administrator")
    assert shown in admin.get("/admin/mugshots/booking/").text
    form = {"booking_number": booking.booking_number, "booked_on": "01/02/2021"}
    admin.post(f"/admin/mugshots/booking/{booking.id}/change/", form)
    booking.refresh_from_db()
    assert booking.booked_on == (typed_means or date(2020, 3, 4))


@pytest.mark.django_db
def test_a_booking_is_edited_in_feet_and_pounds_and_what_is_left_alone_stays_exact():
    dept = DepartmentDriver(time_zone="America/Chicago")
    booking = dept.book(height_cm=181, weight_kg=80).booking
    admin, address = dept.browser("administrator"), f"/admin/mugshots/booking/{booking.id}/"

    def saved(height, weight):
        form = {"booking_number": booking.booking_number, "height_cm": height, "weight_kg": weight}
        assert admin.post(f"{address}change/", form).status_code == 302
        booking.refresh_from_db()
        with customs.override(AMERICAN):
            return booking.height_cm, booking.weight_kg, booking.weight

    page = admin.get(f"{address}change/").text
    assert 'value="5′11″"' in page and 'value="176 lb"' in page
    assert saved("5′11″", "176 lb") == (181, 80, "176 lb")
    assert booking.weight_lb is None
    assert saved("6'1", "171") == (185, 78, "171 lb")
    assert saved("6′1″", "171 lb") == (185, 78, "171 lb")
    assert saved("170 cm", "") == (170, None, "")
    history = dept.api("administrator").get(f"/api/v1/bookings/{booking.id}/history/").text
    assert "171 lb" in history and "6′1″" in history and " cm" not in history
    assert "5′7″" in dept.browser("investigator").get(f"{address}change/").text
