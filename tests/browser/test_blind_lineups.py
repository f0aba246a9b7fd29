"""An assigned officer on one tablet: the slips that could cost them their blindness."""

import pytest
from playwright.sync_api import expect

from tests.browser.walk import check, fill, follow, press, state_confidence
from tests.support.sign_in import sign_in_device
from witnesses.models import Lineup

pytestmark = pytest.mark.browser


def test_an_officer_who_follows_a_link_to_the_case_and_hands_over_the_tablet_stays_blind(
    scenario, device, live_server
):
    dept, lineup, address = scenario.dept, scenario.lineup(), live_server.url
    desk, tablet = device(base_url=address), device(820, 1100, base_url=address)
    officer = dept.user("investigator", "okafor")
    sign_in_device(desk, address, dept.user("investigator"))
    sign_in_device(tablet, address, officer)
    desk.goto(lineup.get_absolute_url())
    desk.get_by_label("Officer", exact=True).select_option(label=officer.username)
    press(desk, "Assign")
    check(desk, "Who presents it")

    tablet.goto("/")
    check(tablet, "Lineups for me to present")
    tablet.goto(lineup.get_absolute_url())
    check(tablet, "Stay blind", axe=True)
    follow(tablet, "Go to the lineup")
    check(tablet, "Read this to the witness", axe=True)
    follow(tablet, "Start")
    fill(tablet, {"Who is present?": "Only me", "Reference of the recording": "BWV-1"})
    check(tablet, "Present the lineup")
    press(tablet, "Start the lineup")
    check(tablet, "Let the witness in")
    desk.reload()
    check(desk, "Who presents it")
    press(tablet, "Hand over this device")
    press(tablet, "I understand")
    press(tablet, "Photo 2")
    press(tablet, "This is the person")
    state_confidence(tablet)

    sign_in_device(tablet, address, officer)
    tablet.goto("/")
    follow(tablet, "Sign the report")
    with tablet.expect_download():
        follow(tablet, "Download the report")
    check(tablet, "Read and sign the report")
    press(tablet, "Sign the report")
    expect(tablet.get_by_text(f"Signed by {officer.username}")).to_be_visible()
    desk.reload()
    check(desk, "Report")
    assert Lineup.objects.get().session.administration["standing"] == "blind"
