"""A new department with no codings goes from a nickname to a signed report of a blind lineup."""

import os
from pathlib import Path

import pytest
from django.core.handlers.base import BaseHandler
from playwright.sync_api import expect

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.models import Coding, Photo
from tests.browser.walk import admit, check, fill, follow, photo_hashes, press, state_confidence
from tests.support.drivers import DepartmentDriver, portrait
from tests.support.importing import Importer
from tests.support.scenarios import text_of
from tests.support.sign_in import sign_in_device
from witnesses.models import Lineup

pytestmark = pytest.mark.browser
PEOPLE = int(os.environ.get("MUGBOOK_TEST_GALLERY", 8))
SOUGHT = PEOPLE // 2
NAMES = ("Quillfeather", "Barnaby", "Smoke")


def import_gallery(dept, folder):
    rows = [
        f"B{n},{','.join(NAMES) if n == SOUGHT else f'Other{n},Sam,'},2023-01-05,M,"
        f"{1985 + n % 10}-{1 + n % 12:02}-{1 + n % 28:02}"
        for n in range(PEOPLE)
    ]
    table = "\n".join(["Booking,Last Name,First Name,AKA,Booking Date,Sex,DOB", *rows])
    Importer(dept, folder)(table, {f"B{n}.jpg": portrait(n).original for n in range(PEOPLE)})
    assert (Photo.objects.count(), Coding.objects.count()) == (PEOPLE, 0)


def all_sent_to(user, monkeypatch):
    """The headers and body of every answer, taken at the server so that no redirect is missed."""
    sent, respond = [], BaseHandler.get_response

    def keeping(handler, request):
        response = respond(handler, request)
        if getattr(request, "user", None) == user:
            content = b"" if response.streaming else response.content
            sent.append(f"{request.get_full_path()} {response.headers} {content.decode('latin-1')}")
        return response

    monkeypatch.setattr(BaseHandler, "get_response", keeping)
    return sent


def test_from_a_nickname_to_a_report_signed_by_an_officer_who_never_saw_the_name(
    device, live_server, tmp_path, monkeypatch
):
    dept, address = DepartmentDriver(scales=DEFAULT_CATALOGUE), live_server.url
    import_gallery(dept, tmp_path)
    desk, officer, witness = device(), device(), device(820, 1100)
    second = dept.user("investigator", "okafor")
    sign_in_device(desk, address, dept.user("investigator"))
    sign_in_device(officer, address, second)
    sent = all_sent_to(second, monkeypatch)

    desk.goto(address)
    desk.get_by_label("Find a person").fill("smoke")
    desk.keyboard.press("Enter")
    follow(desk, "Quillfeather")
    follow(desk, "Make a lineup")
    fill(desk, {"Case number": "25-1", "Offence": "Robbery", "Date of the incident": "2025-03-04"})
    fill(desk, {"Witness’s name": "Ana Ruiz", "own words": "A man in his thirties."})
    fill(desk, {"Grounds for a lineup": "Quillfeather’s prints are on the till."})
    desk.get_by_label("No", exact=True).check()
    desk.get_by_label("independent of any").check()
    press(desk, "Suggest fillers")
    check(desk, "Ready to present")
    desk.get_by_label("Officer", exact=True).select_option(label=second.username)
    press(desk, "Assign")
    expect(desk.get_by_text("Still blind", exact=True)).to_be_visible()

    officer.goto(address)
    follow(officer, "Present it")
    check(officer, "Read this to the witness")
    follow(officer, "Start")
    fill(officer, {"How did the witness see": "Across a counter.", "Who is present?": "Only me"})
    fill(officer, {"Reference of the recording": "BWV-1"})
    officer.get_by_label("A stranger").check()
    press(officer, "Start the lineup")
    admit(officer, witness, address)
    press(witness, "I understand")
    check(witness, "Is the person you saw")
    suspect = Photo.objects.get(booking__booking_number=f"B{SOUGHT}")
    place = photo_hashes(witness).index(suspect.shown_sha256) + 1
    press(witness, f"Photo {place}")
    press(witness, "This is the person")
    state_confidence(witness)
    follow(officer, "Back to the session")
    with officer.expect_download():
        follow(officer, "Download the report")
    press(officer, "Sign the report")
    expect(officer.get_by_text(f"Signed by {second.username}")).to_be_visible()
    with officer.expect_download() as download:
        follow(officer, "Download the report")

    report, lineup = text_of(Path(download.value.path()).read_bytes()), Lineup.objects.get()
    assert (lineup.outcome, lineup.confidence) == ("suspect", 85)
    for words in ("Blind", "Pretty sure", f"Signed in Mugbook by {second.username}"):
        assert words in report
    everything = " ".join([*sent, report]).lower()
    assert "read this to the witness" in everything and "signed by" in " ".join(sent).lower()
    ids = (suspect.id, suspect.booking.offender_id, lineup.suspect_id)
    assert [each for each in (*NAMES, *ids) if str(each).lower() in everything] == []
