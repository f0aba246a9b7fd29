from datetime import timedelta
from uuid import uuid4

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from django.utils import timezone
from playwright.sync_api import expect

from accounts.acts import Act
from analytics.dashboards.tabs import DASHBOARDS
from analytics.models import LineupFact, ViewingFact
from analytics.operations.nightly import run_nightly
from analytics.terms import KNOWN, RetrievalOutcome
from mugshots.core.scale import Scale
from mugshots.operations import codings
from retrieval.queries import selected_features
from tests.support.drivers import KEYS, DepartmentDriver
from tests.support.scripted import adjudicate, drill, ranked_gallery, view
from tests.support.sign_in import sign_in_device

pytestmark = pytest.mark.browser

# What is cut off, needs scrolling sideways, is smaller than 11 px, or lies on other text.
FAULTS = """() => {
  const faults = [];
  for (const box of [document.documentElement, ...document.querySelectorAll("main div")])
    if (box.scrollWidth > box.clientWidth + 1)
      faults.push(`too wide: ${box.closest("section")?.id}`);
  for (const plot of document.querySelectorAll(".plot")) {
    const charts = [...plot.querySelectorAll("svg")].filter((svg) => svg.checkVisibility());
    const panel = plot.closest("section").id, frame = plot.getBoundingClientRect();
    if (charts.length !== 1) faults.push(`${charts.length} charts: ${panel}`);
    const texts = [...charts[0].querySelectorAll("text")];
    for (const text of texts) {
      const box = text.getBoundingClientRect(), { a, b } = text.getScreenCTM();
      const where = `${panel}: ${text.textContent}`;
      const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
      if (size < 11) faults.push(`small: ${where}`);
      if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.push(`cut: ${where}`);
      const hides = (other) => {
        const its = other.getBoundingClientRect();
        return Math.min(box.right, its.right) - Math.max(box.left, its.left) > 1
          && Math.min(box.bottom, its.bottom) - Math.max(box.top, its.top) > 4;
      };
      const level = (each) => !each.getScreenCTM().b;
      if (level(text) && texts.some((each) => each !== text && level(each) && hides(each)))
        faults.push(`covered: ${where}`);
    }
  }
  return faults;
}"""


def test_an_analyst_filters_reads_and_downloads_on_a_phone(live_server, device):
    dept = DepartmentDriver(page_size=2)
    people = ranked_gallery(dept)
    adjudicate(view(dept, people[0]), people[3])
    drill(dept, people[0], pick=people[0])
    run_nightly(dept.system)
    page = device(390, 844)
    sign_in_device(page, live_server.url, dept.user("analyst"))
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


def write_half_a_year_of_facts(dept, random):
    """Straight into the tables, since only their number matters here."""
    viewings, lineups = [], []
    for number in range(360):
        day, rank = timezone.localdate() - timedelta(days=number // 2), random.integers(1, 900)
        shared = {"department": dept.department, "drill": False, "day": day}
        shared["confidence"] = random.integers(101)
        ranks = {"rank": rank, "own_rank": rank, "paper_rank": rank + 9, "gallery": 1000}
        viewings.append(
            ViewingFact(
                id=uuid4(),
                outcome=KNOWN[random.integers(len(KNOWN))],
                standing=random.choice(RetrievalOutcome.values),
                led=number % 2,
                photos=random.integers(1, 121),
                questions=random.integers(60),
                delay_seconds=random.integers(3e6),
                **shared | ranks,
            )
        )
        choice = random.choice(["suspect", "filler", "rejection"])
        lineups.append(LineupFact(id=uuid4(), size=6, choice=choice, guilty=number % 2, **shared))
    ViewingFact.objects.bulk_create(viewings)
    LineupFact.objects.bulk_create(lineups)


def test_every_dashboard_is_whole_and_legible_on_a_phone_a_tablet_and_a_desktop(
    live_server, device
):
    keys = [*KEYS, *(f"feature_{number}" for number in range(70))]
    scales = [
        Scale(key=k, label=f"Width of the upper part of the {k}", low="a", high="b") for k in keys
    ]
    dept, random = DepartmentDriver(scales=scales), np.random.default_rng(0)
    for quarter in range(8):
        at = timezone.now() - timedelta(days=91 * (7 - quarter))
        photos = [dept.book() for _ in range(10)]
        for name in ("one", "two"):
            act = Act(dept.department, dept.user("coder", name), at)
            for photo in photos:
                values = dict(zip(keys, random.integers(1, 6, len(keys)).tolist(), strict=True))
                codings.record_coding(act, photo=photo.id, values=values)
    run_nightly(dept.system)
    write_half_a_year_of_facts(dept, random)
    page = device()
    sign_in_device(page, live_server.url, dept.user("analyst"))
    for board in DASHBOARDS:
        page.goto(f"{live_server.url}/dashboards/{board.key}/")
        expect(page.get_by_role("heading", level=1)).to_contain_text(board.title)
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        for width in (320, 390, 768, 1024, 1280):
            page.set_viewport_size({"width": width, "height": 900})
            assert page.evaluate(FAULTS) == [], (board.key, width)
            if board.key == "raters":
                latest = page.locator("#quarters tbody th").last.inner_text()
                expect(page.locator("#quarters svg:visible")).to_contain_text(latest)


def test_an_analyst_excludes_a_feature_in_two_tabs_and_rolls_back(live_server, device):
    dept = DepartmentDriver(set_size=2)
    dept.fill(12)
    run_nightly(dept.system)
    first = selected_features(dept.department)
    page = device(768, 1024)
    sign_in_device(page, live_server.url, dept.user("analyst"))
    tabs = page, page.context.new_page()
    for tab, key in zip(tabs, first, strict=True):
        tab.goto(f"{live_server.url}/dashboards/features/")
        tab.get_by_role("link", name="Pin or exclude features").click()
        tab.get_by_role("group", name="Exclude").get_by_label(key.capitalize()).check()
    for tab in tabs:
        tab.get_by_role("button", name="Pin or exclude features").click()
    expect(tabs[1].get_by_text("changed after you opened it")).to_be_visible()
    tabs[1].get_by_role("link", name="Start again").click()
    expect(tabs[1].get_by_role("checkbox", checked=True)).to_have_value(first[0])
    page.get_by_role("link", name="Roll back", exact=True).click()
    page.get_by_label("Set 1 as it was").check()
    page.get_by_label("Reason").fill("It was better")
    page.get_by_role("button", name="Go back to Set 1").click()
    expect(page.locator("#set-history")).to_contain_text("Restored from set 1: It was better")
    assert selected_features(dept.department) == first
