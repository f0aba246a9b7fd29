"""Labelling and moving a photo in the admin."""

import pytest
from playwright.sync_api import expect

from mugshots.models import Photo
from tests.support.drivers import DepartmentDriver, picture

pytestmark = pytest.mark.browser


def test_a_supervisor_labels_a_photo_and_moves_it_seeing_both_people(live_server, device):
    dept, page = DepartmentDriver(), device()
    first, second = dept.book(surname="Ashdown"), dept.book(surname="Birchall")
    cookies = dept.browser("supervisor").cookies
    page.context.add_cookies(
        [{"name": name, "value": c.value, "url": live_server.url} for name, c in cookies.items()]
    )
    page.goto(f"{live_server}/admin/mugshots/photo/add/?booking={first.booking_id}")
    expect(page.locator(".person-card")).to_contain_text("Ashdown")
    file = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": picture(1)}
    page.get_by_label("File").set_input_files(file)
    page.get_by_label("What it shows").select_option("profile")
    page.get_by_role("button", name="Save and continue editing").click()
    expect(page.get_by_label("What it shows")).to_have_value("profile")
    page.get_by_role("link", name="Move to another booking").click()
    page.get_by_label("Booking number").fill(second.booking.booking_number)
    page.get_by_label("Booking number").press("Enter")
    expect(page.locator(".person-card")).to_contain_text(["Ashdown", "Birchall"])
    page.get_by_role("button", name="Move to another booking").click()
    page.goto(f"{live_server}/people/{second.booking.offender_id}/")
    expect(page.get_by_role("link", name="Profile or side view")).to_be_visible()
    assert Photo.objects.get(kind="profile").booking_id == second.booking_id
