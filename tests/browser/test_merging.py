import pytest
from playwright.sync_api import expect

from tests.support.sign_in import sign_in_device

pytestmark = pytest.mark.browser


def test_a_mistyped_merge_shows_the_stranger_before_anything_changes(live_server, dept, device):
    own, _, right = (
        dept.book(surname=name, person_id=id).booking.offender
        for name, id in (("Pellam", "1"), ("Strake", "23"), ("Pelham", "32"))
    )
    page = device()
    sign_in_device(page, live_server.url, dept.user("supervisor"))
    page.goto(f"{live_server.url}/admin/mugshots/offender/{own.id}/do/merge/")
    for typed, name in (("23", "Strake"), ("32", "Pelham")):
        page.get_by_label("Or its person ID").fill(typed)
        page.locator("form.step [type=submit]").click()
        expect(page.locator(".person-card h2")).to_have_text(["Pellam", name])
        expect(page.locator(".person-card img")).to_have_count(2)
    page.get_by_role("button", name="Merge into another record").click()
    expect(page.get_by_text("The records were merged.")).to_be_visible()
    own.refresh_from_db()
    assert own.merged_into == right.id
