import pytest
from playwright.sync_api import expect

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from tests.browser.walk import check, fill, follow, press
from tests.support.drivers import DepartmentDriver
from tests.support.sign_in import sign_in_device

pytestmark = pytest.mark.browser


def test_a_detective_goes_from_a_nickname_to_people_who_look_alike(live_server, device):
    dept = DepartmentDriver(scales=DEFAULT_CATALOGUE[:30])
    heavy = {"sex": "M", "build": "heavy", "birth_year": 1980}
    dept.book(surname="Clark", aliases=["Smoke"], **heavy)
    dept.book(surname="Twin", **heavy)
    dept.book(surname="Smock", sex="F", build="thin")
    page = device(820, 1180)
    names = page.locator(".found strong")
    sign_in_device(page, live_server.url, dept.user("investigator"))
    page.goto(f"{live_server.url}/admin/")
    page.get_by_label("Find a person").fill("smoke")
    page.keyboard.press("Enter")
    expect(names).to_have_text(["Clark", "Smock"])
    check(page, "People", axe=True)

    follow(page, "More like this")
    expect(names).to_have_text(["Twin", "Smock"])
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Sex").select_option("F")
    press(page, "Search")
    expect(names).to_have_text(["Smock"])
    page.go_back()
    expect(names).to_have_text(["Twin", "Smock"])

    follow(page, "People")
    follow(page, "Search by description")
    fill(page, {"Describe the person": "a skinny woman"})
    press(page, "Read the words")
    expect(page.get_by_label("Sex")).to_have_value("F")
    check(page, "Search by description")
    page.get_by_role("button", name="Search").first.click()
    expect(names.first).to_have_text("Smock")
    page.wait_for_load_state("networkidle")
