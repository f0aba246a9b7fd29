"""One case in Chromium, from logging to disclosure."""

import os
import shutil
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from ledger.checkpoints import signing_key
from tests.browser.walk import (
    add_witness,
    admit,
    check,
    describe,
    fill,
    follow,
    heading,
    note_conditions,
    photo_hashes,
    press,
    show_photos,
    state_confidence,
)
from tests.support.drivers import DepartmentDriver, look
from tests.support.sign_in import sign_in_device
from witnesses.disclosure import archive

pytestmark = pytest.mark.browser
FACE = look(4, 2, 4, 3, 2, 4)


def test_a_case_from_logging_to_disclosure(live_server, device):
    size = 820, 1180
    dept, address = DepartmentDriver(), live_server.url
    culprit = dept.book(FACE, surname="Culprit", given_names="Test")
    dept.fill(36)
    desk, chief, witness = (device(*size) for _ in range(3))
    sign_in_device(desk, address, dept.user("investigator"))
    sign_in_device(chief, address, dept.user("supervisor"))

    desk.goto(address)
    follow(desk, "Log a case")
    fill(
        desk,
        {
            "Case number": "27/0042",
            "Offence": "Robbery",
            "Date of the incident": "2025-03-04",
            "Place": "Corner shop",
        },
    )
    check(desk, "Log a case")
    press(desk, "Log the case")
    case = desk.url

    # The first witness searches the mug book, and picks the culprit.
    follow(add_witness(desk, case, "Zofia Łęcka"), "Start a viewing")
    note_conditions(desk)
    check(desk, "Start a viewing")
    press(desk, "Start the viewing")
    check(desk, "Let the witness in")
    admit(desk, witness, address)
    describe(witness, FACE, questions=5)
    place = show_photos(witness).index(culprit.shown_sha256)
    witness.get_by_label("Looks similar").nth(place - 1).check()
    press(witness, f"Photo {place + 1}")
    heading(witness, f"Photo {place + 1}")
    photo_hashes(witness)
    press(witness, "This is the person")
    state_confidence(witness)

    # The second gave a description on paper.
    follow(add_witness(desk, case, "Дмитрий Тестов"), "Take a description")
    desk.get_by_label("Yes", exact=True).check()
    press(desk, "Continue")
    fill(
        desk,
        {
            "own words": "Big nose, small chin.",
            "Taken by": "Officer Test",
            "Taken at": "2025-03-04T22:10",
        },
    )
    desk.get_by_label("No", exact=True).check()
    press(desk, "Read the words")
    desk.get_by_text("Other features").click()
    for feature, value in {"Nose": "4", "Chin": "2", "Brows": "2"}.items():
        desk.get_by_label(feature).select_option(value)
    check(desk, "taken on paper")
    press(desk, "Record the description")

    desk.goto(case)
    expect(desk.locator(".leads article").first).to_contain_text("Culprit, Test")
    expect(desk.get_by_text("Where witnesses agree: 2 of")).to_be_visible()
    follow(desk, "Name as a suspect")
    fill(desk, {"Grounds for suspicion": "His fingerprint is on the till."})
    check(desk, "Name a suspect")
    press(desk, "Name the suspect")

    # With a suspect, another viewing needs an override, which the supervisor refuses.
    second = desk.locator(".witness", has_text="Дмитрий")
    follow(second, "Start a viewing")
    check(desk, "This cannot be done now")
    follow(desk, "Request an override")
    fill(desk, {"Reason": "It would be quicker."})
    press(desk, "Send it to a supervisor")
    chief.goto(address)
    check(chief, "Waiting on me")
    follow(chief, "Overrides")
    check(chief, "Waiting for a decision")
    follow(chief, "Decide")
    chief.get_by_label("No", exact=True).check()
    fill(chief, {"Your reason": "Use a lineup."})
    check(chief, "Decide on an override")
    press(chief, "Record the decision")

    follow(second, "Make a lineup")
    fill(desk, {"Grounds for a lineup": "His fingerprint is on the till."})
    desk.get_by_label("independent of any").check()
    press(desk, "Suggest fillers")
    before = photo_hashes(desk)[:6]
    desk.get_by_label("Replace filler 2").check()
    with desk.expect_response("**/members/2/?v=2"):
        desk.get_by_role("button", name="Swap in candidate 1:").click()
    check(desk, "Fairness (an estimate)")
    members = photo_hashes(desk)[:6]
    assert [old == new for old, new in zip(before, members, strict=True)] == [
        True,
        True,
        False,
        True,
        True,
        True,
    ]
    follow(desk, "Present it yourself")
    note_conditions(desk)
    press(desk, "Start the lineup")
    admit(desk, witness, address)
    press(witness, "I understand")
    check(witness, "Is the person you saw", axe=True)
    shown = photo_hashes(witness)
    assert sorted(shown) == sorted(members)
    press(witness, f"Photo {shown.index(culprit.shown_sha256) + 1}")
    heading(witness, "Photo")
    photo_hashes(witness)
    press(witness, "This is the person")
    state_confidence(witness)

    follow(desk, "Back to the session")
    expect(desk.get_by_text("Picked the suspect", exact=True)).to_be_visible()
    follow(desk, "Adjudicate")
    desk.get_by_label("Confirmed as the perpetrator").check()
    desk.get_by_label("Basis", exact=True).fill("DNA on the mask.")
    desk.get_by_label("independent of the pick").check()
    desk.get_by_label("every ended session").check()
    press(desk, "Record the finding")
    check(desk, "What they saw")
    desk.goto(case)
    check(desk, "Case 27/0042", axe=True)

    follow(desk, "Disclosure pack")
    check(desk, "Disclosure pack")
    with desk.expect_download() as download:
        press(desk, "Download the pack")
    pack = Path(download.value.path()).read_bytes()
    assert archive.verify(pack, signing_key().public_key())["case"] == "27/0042"
    report = PdfReader(BytesIO(ZipFile(BytesIO(pack)).read("report.pdf")))
    text = " ".join(" ".join(page.extract_text() for page in report.pages).split())
    for expected in (
        "Zofia Łęcka",
        "Дмитрий Тестов",
        "Picked the suspect",
        "Use a lineup.",
        "DNA on",
    ):
        assert expected in text
    if folder := os.environ.get("MUGBOOK_SCREENSHOTS"):
        shutil.copy(download.value.path(), Path(folder, "pack.zip"))
