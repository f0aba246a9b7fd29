"""Lineups on paper, void lineups and a second perpetrator's viewing, as an officer meets them."""

from io import BytesIO

import pytest
from django.utils import timezone
from playwright.sync_api import expect
from pypdf import PdfReader

from orders.operations.sealing import seal
from tests.browser.walk import (
    check,
    enter,
    fill,
    follow,
    heading,
    note_conditions,
    photos_loaded,
    press,
)
from tests.support.sign_in import sign_in_device
from witnesses.operations import cases

pytestmark = pytest.mark.browser


@pytest.fixture
def desk(live_server, device, scenario):
    page = device(820, 1100, base_url=live_server.url)
    sign_in_device(page, live_server.url, scenario.dept.user("investigator"))
    return page


@pytest.mark.parametrize(("mode", "sheets", "seen"), [("sequential", 8, 2), ("simultaneous", 3, 6)])
def test_every_sheet_is_headed_and_the_result_is_the_forms(scenario, desk, mode, sheets, seen):
    scenario.dept.set_policy(lineup_mode=mode)
    lineup = scenario.lineup()
    desk.goto(f"/sessions/{scenario.dept.present(lineup.id, on_paper=True).id}/")
    follow(desk, "Open the printable version")
    photos_loaded(desk)
    printed = [page.extract_text() for page in PdfReader(BytesIO(desk.pdf(format="Letter"))).pages]
    assert len(printed) == sheets
    for text in printed:
        for mark in (
            scenario.dept.department.name,
            scenario.case.number,
            lineup.id.hex[:8].upper(),
        ):
            assert mark in text
    follow(desk, "Back to the session")
    follow(desk, "Enter the result")
    now = f"{timezone.now():%FT%H:%M}"
    desk.get_by_label("signed the instructions").check()
    desk.get_by_label("This is the person").check()
    fill(desk, {"under the instructions": now, "under the answer": now})
    fill(desk, {"Number of the photo": "2", "own words": "That is him", "0 to 100": "80"})
    check(desk, "Enter the lineup’s result", axe=True)
    press(desk, "Record the result")
    check(desk, "Outcome")
    expect(desk.locator(".sheet img")).to_have_count(seen)
    expect(desk.get_by_text("after the instructions were signed")).to_be_visible()


def test_a_witness_is_never_left_with_part_of_a_lineup(live_server, device, scenario, desk):
    lineup, witness = scenario.lineup(), device(390, 800)
    viewer = scenario.dept.present(lineup.id)
    enter(witness, live_server.url, viewer)
    press(witness, "I understand")
    heading(witness, "Is the person you saw")
    photos_loaded(witness)
    for filler in lineup.members[1:]:
        seal(scenario.dept.system, subject=filler.offender, reference="S-1")
    press(witness, "None of these is the person")
    check(witness, "Thank you")
    desk.goto(f"/sessions/{viewer.id}/")
    check(desk, "Outcome", axe=True)
    expect(desk.locator("dd b").first).to_contain_text("(a filler) was sealed under order S-1")


def test_a_second_perpetrators_viewing_starts_blank_and_counts_truly(scenario, desk):
    scenario.dept.set_policy(page_size=4)
    scenario.viewing().finish()
    scenario.dept.suspect(scenario.id, scenario.culprit)
    cases.label_perpetrator(scenario.act, case=scenario.id, label="the driver")
    desk.goto(f"/witnesses/{scenario.witness}/start/")
    check(desk, "Start a viewing", axe=True)
    expect(desk.get_by_label("How did the witness see")).to_be_empty()
    desk.get_by_label("the driver").check()
    note_conditions(desk)
    press(desk, "Start the viewing")
    check(desk, "The search")
    expect(desk.get_by_text("4 people are left out, as already seen")).to_be_visible()
    follow(desk, "Set filters")
    check(desk, "5 people would be searched")
