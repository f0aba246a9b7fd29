"""A new department's administrator and coder, in Chromium."""

import pytest
from playwright.sync_api import expect

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from tests.support.drivers import DepartmentDriver
from tests.support.sign_in import sign_in_device

pytestmark = pytest.mark.browser


def test_an_administrator_starts_from_the_checklist_and_codes_by_the_words(device, live_server):
    dept = DepartmentDriver(scales=[s for s in DEFAULT_CATALOGUE if s.key == "beard"])
    dept.book()
    page = device()
    sign_in_device(page, live_server.url, dept.user("administrator"))
    page.goto(live_server.url)
    page.get_by_role("button", name="Switch on the photo model").click()
    expect(page.get_by_role("link", name="Refresh")).to_be_visible()
    page.get_by_role("link", name="Start coding").click()
    expect(page.locator("#words span")).to_have_text(
        ["none", "stubble", "goatee", "short beard", "full beard"]
    )

    page.goto(f"{live_server.url}/admin/mugshots/feature/")
    page.get_by_role("link", name="Beard", exact=True).click()
    page.get_by_role("link", name="Statement words").click()
    page.get_by_label("Words").fill("zappa\nchin puff")
    page.get_by_label("They mean").select_option("3")
    page.get_by_role("button", name="Add these words").click()
    page.get_by_label("Try a sentence").fill("He had a chin puff.")
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_role("cell", name="Beard: 3 (goatee)")).to_be_visible()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("None yet.")).to_be_visible()
