"""From a lead to their page and their other case, and the supervisor's morning."""

from datetime import date, timedelta

import pytest
from django.db.models import F
from playwright.sync_api import expect

from mugshots.events.records import Mark
from tests.browser.walk import check, follow, photos_loaded, press
from tests.support.sign_in import sign_in_device
from tests.witnesses.test_linked_cases import pick_the_culprit
from witnesses.models import WitnessSession

pytestmark = pytest.mark.browser


def test_a_suspects_page_leads_to_their_other_case_and_its_witness(live_server, device, scenario):
    dept = scenario.dept
    pick_the_culprit(scenario)
    WitnessSession.objects.update(closed_at=F("closed_at") - timedelta(days=1))
    dept.book(
        offender=scenario.culprit.booking.offender_id,
        booked_on=date(2021, 3, 4),
        aliases=["Smoke"],
        height_cm=180,
        hair="BRO",
        charges="ROBBERY; POSSESSION OF A FIREARM",
        marks=[Mark(kind="tattoo", place="neck", description="spider web")],
    )
    dept.suspect(dept.log_case(number="B-2"), scenario.culprit)
    page = device(820, 1100, base_url=live_server.url)
    sign_in_device(page, live_server.url, dept.user("supervisor"))
    page.goto("/")
    check(page, "Yesterday’s results")
    page.locator("#results").get_by_role("link", name=scenario.case.number).click()
    follow(page, "Culprit")
    check(page, "Culprit", axe=True)
    photos_loaded(page)
    follow(page, "B-2")
    follow(page, "Link the cases")
    press(page, "Link the cases")
    follow(page, "Carry in a witness")
    page.get_by_label("Wren Testwitness").check()
    check(page, "Carry in a witness")
    press(page, "Carry the witness in")
    expect(page.get_by_text("Has seen 2 photos, counting 2 in other cases")).to_be_visible()
    check(page, "Case B-2")
