"""Reaching a nightly run's findings, downloading them, and having none."""

import csv
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.acts import Act
from analytics.dashboards.tabs import DASHBOARDS
from analytics.operations.nightly import run_nightly
from mugshots.operations import codings
from retrieval.models import FeatureSet
from tests.support.addresses import body
from tests.support.drivers import DepartmentDriver, look
from tests.support.scripted import tables


@pytest.fixture(autouse=True)
def no_wait_for_a_worker(settings, tmp_path):
    settings.CELERY_BROKER_URL = f"redis+socket://{tmp_path}/none"


def downloaded(browser, address):
    return list(csv.DictReader(body(browser.get(address)).lstrip("\ufeff").splitlines()))


def test_each_of_two_runs_on_one_day_can_be_reached(dept):
    runs = []
    for more in (12, 3):
        dept.fill(more, seed=more)
        runs.append(run_nightly(dept.system))
    browser = dept.browser("analyst")
    links = re.findall(r'href="([^"]+\?run=[^"]+)"', body(browser.get("/dashboards/health/")))
    read = [re.search(r"It read (\d+) coded", body(browser.get(link)))[1] for link in links]
    assert read == ["15", "12"]
    older = tables(dept, "features", run=runs[0].id)["properties"]
    assert older["Nose"]["informativeness"]["n"] == 12
    assert downloaded(browser, f"{links[1]}&csv=properties")[0]["informativeness_n"] == "12"
    assert DepartmentDriver().browser("analyst").get(links[0]).status_code == 400


def test_a_download_numbers_raters_as_its_page_does(dept):
    for index in range(24):
        photo, late = dept.book(), index >= 12
        at = timezone.now() - timedelta(days=0 if late else 120)
        for name, lean in (("first", 0), ("second", 0), ("drifting", late)):
            act = Act(dept.department, dept.user("coder", name), at)
            codings.record_coding(act, photo=photo.id, values=look(*[2 + index % 2 + lean] * 6))
    run_nightly(dept.system)
    drift = tables(dept, "raters")["drift"]
    first, last = downloaded(dept.browser("analyst"), "/dashboards/raters/?csv=quarters")
    for number in (1, 2, 3):
        change = float(last[f"rater_{number}"]) - float(first[f"rater_{number}"])
        assert change == pytest.approx(drift[f"Rater {number}"]["drift"]["value"], abs=1e-4)


def test_a_download_keeps_the_order_of_its_page(dept):
    dept.fill(12)
    run_nightly(dept.system)
    browser = dept.browser("analyst")
    page = body(browser.get("/dashboards/features/?sort=-feature")).split('id="properties"')[1]
    link = re.search(r'href="([^"]+)" download', page)[1].replace("&amp;", "&")
    listed = [row["feature"] for row in downloaded(browser, f"/dashboards/features/{link}")]
    assert listed == re.findall(r'<th scope="row">(\w+)', page)[:6] == sorted(listed, reverse=True)


@pytest.mark.parametrize("photos", [0, 3])
def test_a_new_department_is_told_nothing_yet_and_gets_no_set(dept, photos):
    dept.fill(photos)
    browser = dept.browser("analyst")
    for _ in range(2):
        for board in DASHBOARDS:
            page = body(browser.get(f"/dashboards/{board.key}/"))
            assert 'class="reason"' not in page and "<svg" not in page, board.key
            if board.key != "health":
                assert (page.count('class="nothing"'), "<table" in page) == (1, False), board.key
        summary = run_nightly(dept.system).summary
    assert f"needs 10 coded photos, and there are {photos}" in summary
    assert not FeatureSet.objects.exists()


def test_a_table_in_which_nothing_could_be_worked_out_gives_its_reason_once(dept):
    dept.fill(12)
    run_nightly(dept.system)
    page = body(dept.browser("analyst").get("/dashboards/features/"))
    panel = page.split('id="transmission"')[1].partition("</section>")[0]
    assert (panel.count("Needs"), "<table" in panel) == (1, False)


def test_health_counts_every_kind_of_override(dept):
    dept.override(dept.add_witness(), "viewing")
    assert "Fillers unlike the suspect" in tables(dept, "health")["overrides"]
