"""An import, the coding of a photo and an expungement, in Chromium."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from hosting.local import processes
from mugshots.models import Booking, Claim, Coding, Offender
from tests.support.drivers import PASSWORD, DepartmentDriver, look, picture
from tests.support.importing import ROSTERS, zipped
from tests.support.installation import wait_for
from tests.support.sign_in import sign_in_device

pytestmark = pytest.mark.browser
PATIENT = {"timeout": 60_000}


def opened(device, live_server, user, path):
    page = device()
    sign_in_device(page, live_server.url, user)
    page.goto(live_server.url + path)
    return page


def test_a_roster_is_uploaded_previewed_and_imported_by_a_worker(
    device, live_server, start_processes
):
    dept = DepartmentDriver()
    page = opened(device, live_server, dept.user("supervisor"), "/admin/mugshots/import/add/")
    with start_processes(processes.job_worker()):
        page.get_by_label("Roster or table").set_input_files(ROSTERS / "ambiguous-dates.csv")
        archive = zipped({"00501.jpg": picture(), "nobody.jpg": picture(1)})
        page.get_by_label("Photos", exact=True).set_input_files(
            {"name": "photos.zip", "mimeType": "application/zip", "buffer": archive}
        )
        page.get_by_role("button", name="Upload and preview").click()
        expect(page.get_by_role("alert")).to_contain_text("day and month order")
        page.get_by_label("Dates such as").select_option("dmy")
        page.get_by_label("Last Name").select_option("given_names")
        page.get_by_role("button", name="Update the preview").click()
        expect(page.get_by_role("cell", name="3 Apr 1990")).to_be_visible()
        assert not Booking.objects.exists()
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_text("2 created; photos: 1 added, 1 rejected")).to_be_visible(**PATIENT)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the rejected photos").click()
    assert "nobody.jpg" in download.value.path().read_text("utf-8")
    assert Offender.objects.get(bookings__photos__isnull=False).given_names == "Adler"


def test_a_photo_is_coded_by_one_key_a_feature_and_a_draft_survives_a_closed_tab(
    device, live_server
):
    dept = DepartmentDriver(second_coding_every=0)
    older, newer = dept.book(), dept.book()
    page = opened(device, live_server, dept.user("coder"), "/coding/?all")

    def press(keys, photo):
        picture = page.locator(f"#frame img[src*='{photo.id}']")
        expect(picture).to_have_js_property("naturalWidth", 720, **PATIENT)
        for key in keys:
            page.keyboard.press(key)

    press(["1", "5", "Backspace", "2", "0"], newer)
    wait_for(lambda: Claim.objects.get(photo=newer).draft == look(1, 2, None))
    violations = Axe().run(page).response["violations"]
    assert not [each["id"] for each in violations if each["impact"] in ("serious", "critical")]
    page.close()

    page = opened(device, live_server, dept.user("coder"), "/coding/?all")
    with page.expect_response(f"**/{older.id}/image/") as preloaded:
        page.reload()
    preloaded.value.finished()
    expect(page.get_by_role("heading", name="Hair")).to_be_visible()
    page.context.set_offline(True)
    press("345", newer)
    press("555555", older)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    expect(page.get_by_text("Nothing is waiting for you")).to_be_visible(**PATIENT)
    assert Coding.objects.get(photo=newer).values == look(1, 2, None, 3, 4, 5)
    assert Coding.objects.get(photo=older).values == look(5, 5, 5, 5, 5, 5)


def test_rule_19_an_expungement_is_previewed_confirmed_by_password_and_certified(
    device, live_server
):
    dept = DepartmentDriver()
    number = dept.book(look(3), surname="Okafor").booking.booking_number
    dept.start_session().view()
    page = opened(device, live_server, dept.user("supervisor"), "/admin/mugshots/order/records/")
    page.get_by_label("Booking number").fill(number)
    page.get_by_role("button", name="Find").click()
    page.get_by_role("link", name="Expunge all").click()
    expect(page.get_by_text("A photo was shown in an open case")).to_be_visible()
    page.get_by_label("The order’s reference").fill("CR-24-17")
    page.get_by_label("Go ahead").check()
    page.get_by_label("Reason for that decision").fill("The court was told of the case.")
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_role("button", name="Carry out this decision").click()
    expect(page.get_by_text("1 booking was expunged under order CR-24-17.")).to_be_visible()
    assert "Okafor" not in page.content()
    assert not Offender.with_sealed.exists()
