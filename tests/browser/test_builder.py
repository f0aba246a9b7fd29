"""The lineup builder, as a detective uses it."""

import pytest
from playwright.sync_api import expect

from tests.browser.walk import check, follow, photos_loaded, press
from tests.support.drivers import DepartmentDriver
from tests.support.scenarios import CaseScenario
from tests.support.sign_in import sign_in_device
from witnesses.models import Lineup

pytestmark = pytest.mark.browser
# Counts what the user's hands do, in every page. A select takes two clicks with a mouse.
COUNTER = """
addEventListener("pointerdown", (event) => event.isTrusted && note("click"), true);
addEventListener("input", ({ target }) => {
  if (target.matches("select")) ["click", "click"].forEach((each) => note(each));
  else if (!target.matches("[type=checkbox], [type=radio]")) note(`typed ${target.name}`);
}, true);
"""


@pytest.fixture
def scenario(live_server):
    return CaseScenario(DepartmentDriver())


def signed_in(device, live_server, scenario, *size):
    page = device(*size)
    sign_in_device(page, live_server.url, scenario.dept.user("investigator"))
    return page


def settled(page):
    expect(page.locator("main[aria-busy]")).to_have_count(0)


def test_from_a_person_to_a_ready_lineup_takes_at_most_8_clicks_and_one_typed_field(
    device, live_server, scenario
):
    scenario.described_by("Second Witness")
    scenario.dept.log_case()
    desk, done = signed_in(device, live_server, scenario), []
    desk.expose_function("note", lambda what: done.append(what))
    desk.add_init_script(COUNTER)
    desk.goto(f"{live_server.url}/people/{scenario.culprit.booking.offender_id}/")
    follow(desk, "Make a lineup")
    desk.get_by_label("Case", exact=True).select_option(str(scenario.id))
    desk.get_by_label("Wren Testwitness").click()
    desk.get_by_label("Grounds for a lineup").click()
    desk.keyboard.type("Prints")
    desk.get_by_label("independent of any").click()
    desk.reload()
    expect(desk.get_by_label("Grounds for a lineup")).to_have_value("Prints")
    check(desk, "Make a lineup")
    press(desk, "Suggest fillers")
    check(desk, "Ready to present")
    expect(desk.locator(".members img")).to_have_count(6)
    expect(desk.locator(".words")).to_contain_text("Tall, with a long nose.")
    assert done.count("click") == 7
    assert set(done) == {"click", "typed grounds"}
    desk.go_back()
    follow(desk, "Open it")
    check(desk, "Ready to present")
    assert Lineup.objects.get().witness_id == scenario.witness


def test_a_lineup_is_changed_by_pointer_and_keyboard_and_no_slip_doubles_a_change(
    device, live_server, scenario
):
    lineup = scenario.lineup()
    desk, tablet = (signed_in(device, live_server, scenario, *size) for size in ((), (820, 1100)))
    for page in (desk, tablet):
        page.goto(live_server.url + lineup.get_absolute_url())

    desk.get_by_label("Replace filler 4").click()
    expect(desk.locator("#candidate-1")).to_contain_text("for filler 4")
    photo = desk.locator("#candidate-1").get_attribute("value").split()[0]
    desk.locator("#candidate-1").dblclick(delay=150)
    settled(desk)
    assert str(Lineup.objects.get().members[4].photo) == photo
    assert scenario.act.version_of(lineup.id) == 2

    press(tablet, "Make all grey")
    expect(tablet.get_by_role("alert")).to_contain_text("Nothing was changed")
    tablet.locator("#grey").press("Enter")
    expect(tablet.get_by_role("button", name="Bring the colour back")).to_be_focused()
    tablet.get_by_text("Crop the suspect’s photo").press("Enter")
    tablet.get_by_label("Zoom").press("ArrowRight")
    check(tablet, "Lineup for Wren", axe=True)
    tablet.get_by_role("button", name="Use this crop").press("Enter")
    expect(tablet.get_by_text("photo was cropped")).to_be_visible()

    desk.reload()
    desk.get_by_text("Cover a spot on all").click()
    photos_loaded(desk)
    box = desk.locator(".frame").first.bounding_box()
    for share, action in ((0.1, desk.mouse.down), (0.3, desk.mouse.up)):
        desk.mouse.move(box["x"] + share * box["width"], box["y"] + share * box["height"])
        action()
    check(desk, "Lineup for Wren")
    press(desk, "Cover this spot")
    expect(desk.get_by_role("button", name="Take off the cover")).to_be_visible()
    row = Lineup.objects.get()
    assert (row.grey, row.framing["zoom"] > 1) == (True, True)
    assert row.spots[0].box == pytest.approx((0.1, 0.1, 0.3, 0.3), abs=0.02)
