"""In Chromium: the desk's forms show whom they act on, and say first what is missing."""

import pytest
from playwright.sync_api import expect

from tests.browser.walk import check, fill, follow, press
from tests.support.scenarios import place_of
from tests.support.sign_in import sign_in_device
from tests.witnesses.test_suspect_photos import share_of_skin, snapshot
from witnesses.models import Suspect
from witnesses.operations import cases

pytestmark = pytest.mark.browser


@pytest.fixture
def desk(live_server, device, scenario):
    page = device(390, 844)
    sign_in_device(page, live_server.url, scenario.dept.user("investigator"))
    return page


def test_revising_a_finding_to_mend_a_typo_keeps_its_person(live_server, desk, scenario):
    viewer, other = scenario.viewing(), scenario.fitting[0].booking
    viewer.finish(picked=place_of(viewer, scenario.culprit))
    desk.goto(f"{live_server.url}/sessions/{viewer.id}/")
    follow(desk, "Adjudicate")
    fill(desk, {"booking number": other.booking_number.lower()})
    desk.get_by_label("Confirmed as the perpetrator").check()
    desk.get_by_label("Basis", exact=True).fill("DNA mtach")
    desk.get_by_label("independent of the pick").check()
    press(desk, "Record the finding")
    expect(desk.get_by_text("Nothing is saved yet")).to_be_visible()
    check(desk, "Record what proved true", axe=True)
    expect(desk.locator(".person", has_text=other.offender.name).locator("img")).to_be_visible()
    press(desk, "Record the finding")

    follow(desk, "Revise")
    check(desk, "Revise what proved true")
    expect(desk.get_by_label(other.offender.name)).to_be_checked()
    expect(desk.get_by_label("Basis", exact=True)).to_have_value("DNA mtach")
    desk.get_by_label("Basis", exact=True).fill("DNA match")
    press(desk, "Record the finding")
    desk.goto(f"{live_server.url}/cases/{scenario.id}/")
    check(desk, "Leads")
    expect(desk.get_by_text("Someone else was confirmed")).to_be_visible()
    expect(desk.get_by_role("link", name="Name as a suspect")).to_have_count(0)
    assert (viewer.session.basis, viewer.session.target) == ("DNA match", other.offender_id)


def test_an_officer_frames_an_upload_and_is_led_to_what_a_lineup_lacks(live_server, desk, scenario):
    cases.label_perpetrator(scenario.act, case=scenario.id, label="the driver")
    desk.goto(f"{live_server.url}/cases/{scenario.id}/suspects/new/")
    desk.get_by_label("the driver").check()
    fill(desk, {"Grounds for suspicion": "Video", "never booked": "Una Booked"})
    photo = snapshot((1200, 500), (60, 120, 260, 380))
    file = {"name": "still.png", "mimeType": "image/png", "buffer": photo}
    desk.get_by_label("Photo").set_input_files(file)
    press(desk, "Name the suspect")
    fill(desk, {"Zoom": "1.5", "Left or right": "0.03", "Up or down": "0.5"})
    check(desk, "Crop the photo of Una Booked", axe=True)
    middle = "canvas => [...canvas.getContext('2d').getImageData(360, 450, 1, 1).data][2]"
    assert desk.locator("canvas").evaluate(middle) == pytest.approx(110, abs=10)
    press(desk, "Save this framing")
    check(desk, "Suspects")
    image = desk.request.get(f"{live_server.url}/suspects/{Suspect.objects.get().id}/image/")
    assert share_of_skin(image.body()) > 0.4

    follow(desk, "Make a lineup")
    check(desk, "Make a lineup", axe=True)
    expect(desk.get_by_label("Una Booked, as Perpetrator 2")).to_be_checked()
    # The witness has described only the other perpetrator.
    expect(desk.get_by_label("own words")).to_be_visible()
    expect(desk.get_by_label("Grounds for a lineup")).to_have_value("Video")
