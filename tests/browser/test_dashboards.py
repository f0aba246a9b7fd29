import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from analytics.dashboards.contents import DASHBOARDS
from analytics.operations.nightly import run_nightly
from tests.support.scripted import adjudicate, drill, ranked_gallery, view
from tests.support.sign_in import sign_in_device
from tests.support.station import Station

pytestmark = pytest.mark.browser


def test_an_analyst_filters_reads_and_downloads_on_a_phone(live_server, device):
    station = Station(page_size=2)
    people = ranked_gallery(station)
    adjudicate(view(station, people[0]), people[3])
    drill(station, people[0], pick=people[0])
    run_nightly(station.system)
    page = device(390, 844)
    sign_in_device(page, live_server.url, station.user("analyst"))
    page.goto(f"{live_server.url}/dashboards/")
    hits = page.locator(".headlines > div", has_text="Hits").locator("b")
    expect(hits).to_have_text("0.0%")
    page.get_by_label("Source").select_option("drill")
    page.get_by_role("button", name="Apply").click()
    expect(hits).to_have_text("100.0%")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV of What the witness did").click()
    assert download.value.suggested_filename == "outcomes-outcomes-drill.csv"
    assert '"Hits",1,' in download.value.path().read_text()

    for board in DASHBOARDS:
        page.get_by_role("navigation", name="Dashboards").get_by_text(board.title).click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(board.title)
        assert "source=drill" in page.url
        # Printing opens the tables, which the checks below then cover too.
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        expect(page.locator(".panel details:not([open])")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, board.key
        found = Axe().run(page).response["violations"]
        assert not [v["id"] for v in found if v["impact"] in ("serious", "critical")], board.key
