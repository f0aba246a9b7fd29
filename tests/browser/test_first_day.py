"""A new department, from a roster and photos to a witness's pick, with no photo ever coded."""

import pytest
from playwright.sync_api import expect

from hosting.local import processes
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.models import Coding, Photo
from mugshots.predictions.models import Embedding
from photo_model import tasks
from tests.browser.walk import (
    add_witness,
    admit,
    check,
    fill,
    follow,
    note_conditions,
    press,
    show_photos,
    state_confidence,
)
from tests.support.drivers import DepartmentDriver
from tests.support.importing import zipped
from tests.support.photo_models import GREEN, plain
from tests.support.sign_in import sign_in_device

pytestmark = pytest.mark.browser
# The person sought is booked in the middle, so that no order of the roster puts him first.
PEOPLE, SOUGHT = 30, 14
USUAL = "M,1995-05-14,508,160,BRO"


@pytest.fixture
def desk(device, live_server):
    dept, page = DepartmentDriver(scales=DEFAULT_CATALOGUE, page_size=4), device()
    sign_in_device(page, live_server.url, dept.user("everything"))
    page.goto(live_server.url)
    return page


def import_gallery(desk, start_processes, *, sought, colours):
    """Everyone but the person sought has the same record."""
    home, numbers = desk.url, range(len(colours))
    rows = [
        f"B{n},{'Sought' if n == SOUGHT else 'Other'},Sam,2023-01-{n + 1:02},"
        + (sought if n == SOUGHT else USUAL)
        for n in numbers
    ]
    header = "Booking,Last Name,First Name,Booking Date,Sex,DOB,Height,Weight,Hair"
    files = {
        "Roster or table": ("roster.csv", "\n".join([header, *rows]).encode()),
        "Photos": ("photos.zip", zipped({f"B{n}.png": plain(colours[n]) for n in numbers})),
    }
    with start_processes(processes.job_worker()):
        desk.locator(".checklist").get_by_role("link", name="Import").click()
        desk.locator("a[href$='/import/add/']").last.click()
        for label, (name, content) in files.items():
            file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
            desk.get_by_label(label, exact=True).set_input_files(file)
        press(desk, "Upload and preview")
        press(desk, "Import")
        expect(desk.get_by_text(f"photos: {len(colours)} added")).to_be_visible(timeout=120_000)
    desk.goto(home)


def find_by(statement, desk, witness, address):
    """The witness says this, confirms how it was read, and picks from the first four photos."""
    follow(desk, "Log a case")
    fill(desk, {"Case number": "1", "Offence": "Robbery", "Date of the incident": "2025-03-04"})
    press(desk, "Log the case")
    case = desk.url
    add_witness(desk, case, "Wren Testwitness")
    follow(desk, "Start a viewing")
    note_conditions(desk)
    press(desk, "Start the viewing")
    admit(desk, witness, address)

    fill(witness, {"What do you remember": statement})
    press(witness, "Continue")
    press(witness, "I understand")
    press(witness, "Confirm and continue")
    check(witness, "What stood out?")
    press(witness, "Continue")
    shown = show_photos(witness)
    sought = Photo.objects.get(booking__offender__surname="Sought").shown_sha256
    assert len(shown) == 4 and sought in shown
    press(witness, f"Photo {shown.index(sought) + 1}")
    press(witness, "This is the person")
    state_confidence(witness)

    desk.goto(case)
    expect(desk.locator(".leads article").first).to_contain_text("Sought")
    follow(desk, "Why they ranked")
    check(desk, "Why Sought")
    assert not Coding.objects.exists()
    # A request still in flight would hold the tables that the test is about to empty.
    desk.wait_for_load_state("networkidle")


def test_the_roster_alone_leads_a_witness_to_their_person(
    desk, device, live_server, start_processes
):
    greys = [(100 + n,) * 3 for n in range(PEOPLE)]
    import_gallery(desk, start_processes, sought="M,1974-05-14,604,160,BLK", colours=greys)
    statement = "A man, about 50 years old, 6 foot 4, with black hair."
    find_by(statement, desk, device(), live_server.url)
    assert not Embedding.objects.exists()


def test_the_photo_model_leads_a_witness_to_a_person_whom_the_roster_cannot_tell_apart(
    desk, device, live_server, start_processes, sighted_model
):
    greys = [(30 if n == SOUGHT else 120 + 4 * n,) * 3 for n in range(PEOPLE)]
    import_gallery(desk, start_processes, sought=USUAL, colours=[*greys, GREEN])
    press(desk, "Switch on the photo model")
    expect(desk.get_by_text("should start within a minute")).to_be_visible()
    tasks.start_due_work()
    follow(desk, "Refresh")
    expect(desk.get_by_text("has read 31 of 31 photos")).to_be_visible()
    check(desk, "Get ready for your first witness")
    follow(desk, "See the photos with no face")
    expect(desk.locator("#result_list tbody tr")).to_have_count(1)
    desk.goto(live_server.url)
    find_by("A man with very dark skin.", desk, device(), live_server.url)
    expect(desk.locator("main")).to_contain_text("photos-1")
