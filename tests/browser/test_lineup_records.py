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
from tests.support.station import Station
from tests.witnesses.inquiry import Inquiry
from witnesses.operations import cases

pytestmark = pytest.mark.browser


@pytest.fixture
def inquiry(live_server):
    return Inquiry(Station())


@pytest.fixture
def desk(live_server, device, inquiry):
    page = device(820, 1100, base_url=live_server.url)
    sign_in_device(page, live_server.url, inquiry.station.user("investigator"))
    return page


@pytest.mark.parametrize(("mode", "sheets", "seen"), [("sequential", 8, 2), ("simultaneous", 3, 6)])
def test_every_sheet_is_headed_and_the_result_is_the_forms(inquiry, desk, mode, sheets, seen):
    inquiry.station.set_policy(lineup_mode=mode)
    lineup = inquiry.lineup()
    desk.goto(f"/sessions/{inquiry.station.present(lineup.id, on_paper=True).id}/")
    follow(desk, "Open the printable version")
    photos_loaded(desk)
    printed = [page.extract_text() for page in PdfReader(BytesIO(desk.pdf(format="Letter"))).pages]
    assert len(printed) == sheets
    for text in printed:
        for mark in (
            inquiry.station.department.name,
            inquiry.case.number,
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


def test_a_witness_is_never_left_with_part_of_a_lineup(live_server, device, inquiry, desk):
    lineup, witness = inquiry.lineup(), device(390, 800)
    sitting = inquiry.station.present(lineup.id)
    enter(witness, live_server.url, sitting)
    press(witness, "I understand")
    heading(witness, "Is the person you saw")
    photos_loaded(witness)
    for filler in lineup.members[1:]:
        seal(inquiry.station.system, subject=filler.offender, reference="S-1")
    press(witness, "None of these is the person")
    check(witness, "Thank you")
    desk.goto(f"/sessions/{sitting.id}/")
    check(desk, "Outcome", axe=True)
    expect(desk.locator("dd b").first).to_contain_text("(a filler) was sealed under order S-1")


def test_a_second_perpetrators_viewing_starts_blank_and_counts_truly(inquiry, desk):
    inquiry.station.set_policy(page_size=4)
    inquiry.viewing().finish()
    inquiry.station.suspect(inquiry.id, inquiry.culprit)
    cases.label_perpetrator(inquiry.act, case=inquiry.id, label="the driver")
    desk.goto(f"/witnesses/{inquiry.witness}/start/")
    check(desk, "Start a viewing", axe=True)
    expect(desk.get_by_label("How did the witness see")).to_be_empty()
    desk.get_by_label("the driver").check()
    note_conditions(desk)
    press(desk, "Start the viewing")
    check(desk, "The search")
    expect(desk.get_by_text("4 people are left out, as already seen")).to_be_visible()
    follow(desk, "Set filters")
    check(desk, "5 people would be searched")
