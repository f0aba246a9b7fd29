import pytest
from playwright.sync_api import expect

from tests.support.photo_departments import PhotoDepartment
from tests.support.sign_in import sign_in_device

pytestmark = pytest.mark.browser


def test_an_analyst_reaches_the_photo_models_charts_from_the_dashboards(live_server, device):
    photo_dept = PhotoDepartment()
    photo_dept.enrol(40, noise=0.4, race="First", sex="F", birth_year=1990)
    photo_dept.enrol(40, noise=1.2, race="Second", sex="M", birth_year=1970)
    photo_dept.work()
    page = device()
    sign_in_device(page, live_server.url, photo_dept.user("analyst"))
    page.goto(f"{live_server.url}/dashboards/")
    page.get_by_role("link", name="Photo model").click()
    for title in ("What it sees best", "Agreement by sex", "Agreement by recorded race"):
        panel = page.locator("section", has=page.get_by_role("heading", name=title))
        expect(panel.locator("svg:visible").first).to_be_visible()
    assert "80" in page.locator("section", has_text="Model-coded").last.inner_text()
    # A request still in flight would hold the tables that the test is about to empty.
    page.wait_for_load_state("networkidle")
