"""What holds on every dashboard, and the pages about people, features and health."""

import csv
import re
from datetime import date, timedelta
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.acts import Act
from accounts.models import Access
from analytics.dashboards.tabs import DASHBOARDS
from analytics.events import RunStarted
from analytics.operations.nightly import run_nightly
from hosting.local import processes
from ledger import checkpoints, replay
from ledger.models import Payload
from mugshots.core.scale import Scale
from mugshots.operations import codings, merges
from orders.operations import expungement, sealing
from retrieval import operations as ranking
from tests.support.addresses import body
from tests.support.drivers import KEYS, SCALES, DepartmentDriver, look
from tests.support.installation import wait_for
from tests.support.scripted import (
    DESCRIPTION,
    adjudicate,
    answer,
    drill,
    fraction,
    person,
    ranked_gallery,
    tables,
    view,
)

ADDRESSES = [
    f"{prefix}/dashboards/{board.key}/?source={source}"
    for board in DASHBOARDS
    for prefix in ("", "/api/v1")
    for source in ("field", "drill")
]
NOT_A_NUMBER = re.compile(r"\b(nan|inf|infinity)\b", re.IGNORECASE)


@pytest.fixture(autouse=True)
def no_wait_for_a_worker(request, settings):
    if "start_processes" not in request.fixturenames:
        settings.CELERY_BROKER_URL = f"redis+socket://{request.getfixturevalue('tmp_path')}/none"


def everything(dept, role="analyst"):
    browser, texts = dept.browser(role), []
    for address in ADDRESSES:
        response = browser.get(address)
        assert response.status_code == 200, address
        texts.append(body(response))
    return "\n".join(texts)


def test_an_empty_department_gets_advice_and_never_a_nan(dept):
    before = everything(dept)
    run_nightly(dept.system)
    after = everything(dept)
    assert "No finished viewing matches" in before and "No findings yet" in before
    assert "Nothing to measure yet" in after and "No findings yet" not in after
    assert not NOT_A_NUMBER.search(before + after)


def test_only_those_who_analyse_may_look(dept):
    for role in ("coder", "investigator"):
        browser = dept.browser(role)
        wanted = [*ADDRESSES, "/dashboards/lineups/pywitness.csv", "/dashboards/health/?csv=status"]
        assert {browser.get(address).status_code for address in wanted} == {403}


@pytest.mark.parametrize(
    "query",
    ["since=soon", "since=2026-02-01&until=2026-01-01", "model=learned-9", "procedure=showup"],
)
def test_a_bad_filter_is_refused_rather_than_ignored(dept, query):
    browser = dept.browser("analyst")
    page = browser.get(f"/dashboards/features/?{query}")
    assert (page.status_code, "errorlist" in body(page)) == (400, True)
    assert browser.get(f"/dashboards/outcomes/?{query}&csv=summary").status_code == 400
    assert browser.get(f"/api/v1/dashboards/outcomes/?{query}").json()["fields"]


def test_the_api_refuses_a_misspelt_filter(dept):
    assert dept.api("analyst").get("/api/v1/dashboards/outcomes/?sorce=drill").status_code == 400


def test_what_people_typed_stays_text_in_pages_charts_and_csv_and_exports_are_logged(db):
    label = '=1+1 <script>"&'
    dept = DepartmentDriver(
        scales=(Scale(key="nose", label=label, low="small", high="large"), *SCALES[1:])
    )
    dept.fill(12)
    run_nightly(dept.system)
    browser = dept.browser("analyst")
    page = body(browser.get("/dashboards/features/"))
    assert "<script>" not in page
    charts = [ElementTree.fromstring(svg) for svg in re.findall(r"<svg.*?</svg>", page)]
    assert label in [text for chart in charts for text in chart.itertext()]
    exported = body(browser.get("/dashboards/features/?csv=properties")).splitlines()
    assert f"'{label}" in [row[0] for row in csv.reader(exported)]
    assert Access.objects.get(what="exported").user == dept.user("analyst")


def test_features_sort_and_offer_their_controls_only_to_those_who_tune(dept):
    dept.fill(12)
    run_nightly(dept.system)
    ranking.constrain_features(dept.system, pinned=["lips"], excluded=["nose"])
    ranking.choose_ranker(dept.system, name="matches", reason="Just to see")
    found, browser = tables(dept, "features"), dept.browser("analyst")
    assert [found["properties"][name]["state"] for name in ("Lips", "Nose")] == [
        "pinned",
        "excluded",
    ]
    assert [row["why"] for row in found["ranker-history"].values()] == ["Just to see"]
    page = body(browser.get("/dashboards/features/?sort=-informativeness"))
    listed = re.findall(r'<th scope="row">(\w+)', page.split('id="properties"')[1])[: len(KEYS)]
    bits = [found["properties"][name]["informativeness"]["value"] for name in listed]
    assert bits == sorted(bits, reverse=True) and len(set(bits)) > 2
    controls = re.findall(r'href="(/dashboards/features/[^"?]+)"', page)
    assert [browser.get(address).status_code for address in controls] == [200] * 4
    supervisor = dept.browser("supervisor")
    assert not any(address in body(supervisor.get("/dashboards/features/")) for address in controls)
    assert {supervisor.get(address).status_code for address in controls} == {403}


def test_a_rater_who_starts_to_code_higher_shows_drift_and_is_named_only_to_reviewers(dept):
    photos = [dept.book() for _ in range(24)]
    for index, photo in enumerate(photos):
        late = index >= 12
        at = timezone.now() - timedelta(days=0 if late else 120)
        for name, lean in (("steady", 0), ("drifting", late)):
            act = Act(dept.department, dept.user("coder", name), at)
            codings.record_coding(act, photo=photo.id, values=look(*[2 + index % 2 + lean] * 6))
    run_nightly(dept.system)
    drift = tables(dept, "raters")["drift"]
    assert drift["Rater 2"]["drift"]["value"] == 1 and drift["Rater 2"]["drift"]["low"] > 0
    assert "drifting" not in everything(dept)
    assert f"Rater 2: {dept.slug}-drifting" in tables(dept, "raters", "supervisor")["bias"]


def test_errors_are_told_by_group_and_no_small_group_or_removed_person_can_be_made_out(db):
    dept = DepartmentDriver(page_size=2)
    common = ranked_gallery(dept, race="Common", birth_date=date(1950, 1, 1), surname="Nameless")
    for _ in range(30):
        dept.book(look(5, 5), race=" common", sex="F")
    rare = dept.book(look(1, 2), race="Rarest")
    for _ in range(10):
        adjudicate(view(dept, common[0]), common[5])
    adjudicate(view(dept, rare), common[5])
    run_nightly(dept.system)
    found = tables(dept, "errors")
    assert fraction(found["race-burden"]["Common"]["false_alarms"]) == (10, 11)
    assert found["race-burden"]["Smaller groups"]["false_alarms"]["value"] is None
    assert fraction(found["sex-burden"]["Female"]["shown"])[0] == 0
    assert found["age-rank"]["45 and over"]["rank"]["value"] == pytest.approx(1000 * 7 / 41)
    reference = str(common[0].booking.offender)
    assert found["often-picked"].keys() == {reference}
    assert found["often-shown"][reference]["cases"] == 11
    assert not re.search("Rarest|Nameless|mugshots/offender", everything(dept), re.IGNORECASE)
    assert not Payload.objects.filter(event__type__startswith="analytics", text__icontains="rarest")

    shown = found["race-burden"]["Common"]["shown"]
    run_nightly(dept.system)
    assert tables(dept, "errors")["race-burden"]["Common"]["shown"] == shown

    sealing.seal(dept.system, subject=person(common[0]), reference="24-1")
    assert reference not in everything(dept, "supervisor")
    for photo in (common[0], common[5]):
        expungement.expunge(
            dept.system, subject=person(photo), reference="24-2", despite_hold="Ordered"
        )
    assert run_nightly(dept.system).status == "completed"
    assert reference not in everything(dept, "supervisor")
    assert fraction(tables(dept, "outcomes")["summary"]["False alarms"]["value"]) == (11, 11)
    assert replay.differences() == {}


@pytest.mark.parametrize("confirmed_as", ["the person picked", "their duplicate record"])
def test_a_case_in_which_someone_was_confirmed_is_no_burden_whichever_witness_saw_them(
    db, confirmed_as
):
    dept = DepartmentDriver(page_size=2)
    people = ranked_gallery(dept)
    culprit = people[0] if confirmed_as == "the person picked" else people[9]
    for _ in range(6):
        case = dept.log_case()
        first, _ = (
            answer(dept.start_session(dept.add_witness(case)).view(DESCRIPTION), people[0])
            for _ in range(2)
        )
        adjudicate(first, culprit)
    if culprit != people[0]:
        merges.merge(dept.system, offender=person(people[0]), into=person(culprit))
    run_nightly(dept.system)
    found = tables(dept, "errors")
    assert list(found["often-shown"]) == [str(people[1].booking.offender)]
    assert found["often-picked"] == {}


def test_more_casework_takes_no_more_queries(db):
    dept = DepartmentDriver(page_size=2)
    people, browser = ranked_gallery(dept), dept.browser("analyst")

    def queries_after_more_work(rounds):
        for _ in range(rounds):
            adjudicate(view(dept, people[0]), people[3])
            drill(dept, people[0])
        run_nightly(dept.system)
        with CaptureQueriesContext(connection) as queries:
            for board in DASHBOARDS:
                browser.get(f"/dashboards/{board.key}/")
        return len(queries)

    queries_after_more_work(4)
    assert queries_after_more_work(1) == queries_after_more_work(3)


def test_health_tells_of_the_backlog_overrides_and_a_checkpoint_that_does_not_verify(
    dept, settings
):
    dept.book(), dept.book(DESCRIPTION)
    dept.override(dept.add_witness(), "viewing")
    run_nightly(Act(dept.department, None, timezone.now() - timedelta(days=2)))
    checkpoints.sign_all(at=timezone.now())

    def status():
        return {name: row["value"] for name, row in tables(dept, "health")["status"].items()}

    assert status() == {
        "Nightly run": "Overdue",
        "Matrix lag": "No worker",
        "Coding backlog": 1,
        "Last checkpoint": "Verified",
        "Whole ledger": "Not checked",
        "Feed of bookings": "Off",
        "Photo files": "No damage found",
    }
    assert tables(dept, "health")["overrides"]["Viewing despite a suspect"]["granted"] == 1
    assert tables(dept, "health", until="2001-01-01")["overrides"] == {}
    (file,) = (settings.LEDGER_CHECKPOINTS / str(dept.department.id)).glob("*.json")
    file.write_text(file.read_text().replace('"signed_at":"2', '"signed_at":"1'))
    assert status()["Last checkpoint"] == "Does not verify"


def test_a_run_that_has_claimed_to_be_running_for_over_a_day_is_overdue(dept):
    began = timezone.now() - timedelta(days=2)
    Act(dept.department, None, began).create(RunStarted(night=began.date()))
    assert tables(dept, "health")["status"]["Nightly run"]["value"] == "Overdue"


def test_matrix_lag_falls_to_nothing_once_a_real_worker_has_caught_up(start_processes):
    dept = DepartmentDriver()
    dept.book(DESCRIPTION)
    with start_processes(processes.ranking_worker()):
        wait_for(lambda: tables(dept, "health")["status"]["Matrix lag"]["value"] == 0)
