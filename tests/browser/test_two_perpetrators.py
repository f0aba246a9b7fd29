"""Two witnesses and two perpetrators on a phone: the record says what was done, and by whom."""

from pathlib import Path

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from orders.operations.expungement import expunge
from orders.operations.sealing import seal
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
from tests.support.scenarios import text_of
from tests.support.sign_in import sign_in_device
from witnesses.models import Lineup

pytestmark = pytest.mark.browser
GUNMAN, DRIVER = look(4, 2, 4, 3, 2, 4), look(2, 4, 2, 3, 4, 2)
LIKE_GUNMAN, LIKE_DRIVER = look(4, 2, 3, 2, 3, 4), look(2, 4, 3, 2, 3, 2)
PHONE = (390, 844)


def pick(witness, place):
    press(witness, f"Photo {place}")
    heading(witness, f"Photo {place}")
    photo_hashes(witness)
    press(witness, "This is the person")
    state_confidence(witness)


def start_viewing(desk, case, name, role):
    desk.goto(case)
    follow(desk.locator(".witness", has_text=name), "Start a viewing")
    desk.get_by_label(role).check()
    note_conditions(desk)
    check(desk, "Start a viewing")
    press(desk, "Start the viewing")
    return desk.url


def build(desk, case, name, suspect):
    desk.goto(case)
    follow(desk.locator(".witness", has_text=name), "Make a lineup")
    desk.get_by_label(suspect).check()
    expect(desk.locator(".members .suspect")).to_contain_text(suspect)
    fill(desk, {"Grounds for a lineup": "A fingerprint."})
    desk.get_by_label("independent of any").check()
    check(desk, "Make a lineup")
    press(desk, "Suggest fillers")


def present(desk, *, on_paper=False):
    follow(desk, "Present it yourself")
    note_conditions(desk)
    desk.get_by_label("Print it").set_checked(on_paper)
    press(desk, "Start the lineup")


def adjudicate(desk, basis):
    desk.get_by_label("Basis", exact=True).fill(basis)
    desk.get_by_label("independent of the pick").check()
    check(desk, "what proved true")
    press(desk, "Record the finding")


def test_the_timeline_and_the_pack_say_what_was_done(live_server, device):
    dept, address = DepartmentDriver(), live_server.url
    gunman = dept.book(GUNMAN, surname="Gunn", given_names="Al")
    driver = dept.book(DRIVER, surname="Wheeler", given_names="Bo")
    # A juvenile, and so shown to no witness.
    bystander = dept.book(surname="Quillfeather", given_names="Cy", age=16)
    for face in [LIKE_GUNMAN] * 6 + [LIKE_DRIVER] * 18:
        dept.book(face)
    desk, chief, witness = (device(*PHONE) for _ in range(3))
    sign_in_device(desk, address, dept.user("investigator"))
    sign_in_device(chief, address, dept.user("supervisor"))

    desk.goto(address)
    follow(desk, "Log a case")
    fill(desk, {"Case number": "27/7", "Offence": "Robbery", "Date of the": "2025-03-04"})
    fill(desk, {"Summary": "Ann Ames rang from the Copper Kettle. Cy Quillfeather was ruled out."})
    press(desk, "Log the case")
    case = desk.url
    for link, label, button in (
        ("Perpetrator 1", "the gunman", "Save"),
        ("Add a perpetrator", "the driver", "Add the perpetrator"),
    ):
        follow(desk, link)
        fill(desk, {"Label": label})
        press(desk, button)
    for name in ("Ann Ames", "Ben Boyd"):
        add_witness(desk, case, name)

    # Ann picks the gunman from the mug book, and he becomes a suspect.
    viewing = start_viewing(desk, case, "Ann", "the gunman")
    admit(desk, witness, address)
    describe(witness, GUNMAN, questions=3)
    pick(witness, show_photos(witness).index(gunman.shown_sha256) + 1)
    desk.goto(case)
    follow(desk, "Name as a suspect")
    fill(desk, {"Grounds for suspicion": "His print is on the till."})
    press(desk, "Name the suspect")

    # She describes the driver too, ticks one face, rejects the page and stops on the next.
    start_viewing(desk, case, "Ann", "the driver")
    admit(desk, witness, address)
    describe(witness, LIKE_DRIVER, questions=3)
    show_photos(witness)
    witness.get_by_label("Looks similar").first.check()
    check(witness, "Is the person you saw")
    with witness.expect_response(lambda response: response.url.endswith("/page/")):
        press(witness, "None of these is the person")
    expect(witness.locator("[name=number]").first).to_have_value("2")
    press(witness, "Stop looking")
    check(witness, "Do you want to stop")
    press(witness, "Yes, stop looking")
    state_confidence(witness)

    # Ben describes both on paper. A booking number names the driver.
    for role, answers in (("the gunman", ("4", "2")), ("the driver", ("2", "4"))):
        desk.goto(case)
        follow(desk.locator(".witness", has_text="Ben"), "Take a description")
        desk.get_by_label(role).check()
        desk.get_by_label("Yes", exact=True).check()
        press(desk, "Continue")
        fill(desk, {"own words": "Thin.", "Taken by": "PC Dee", "Taken at": "2025-03-04T22:10"})
        desk.get_by_label("No", exact=True).check()
        press(desk, "Read the words")
        desk.get_by_text("Other features").click()
        for feature, value in zip(("Nose", "Chin"), answers, strict=True):
            desk.get_by_label(feature).select_option(value)
        press(desk, "Record the description")
    desk.goto(case)
    follow(desk, "Name a suspect")
    desk.get_by_label("the driver").check()
    fill(desk, {"Grounds for": "He owns the car.", "Booking number": driver.booking.booking_number})
    press(desk, "Name the suspect")
    expect(desk.get_by_text("Nothing is saved yet")).to_be_visible()
    check(desk, "Name a suspect")
    press(desk, "Name the suspect")

    # Ben's lineup of the gunman is on a screen, and that of the driver loses a filler.
    build(desk, case, "Ben", "Gunn")
    present(desk)
    admit(desk, witness, address)
    press(witness, "I understand")
    check(witness, "Is the person you saw")
    pick(witness, photo_hashes(witness).index(gunman.shown_sha256) + 1)
    build(desk, case, "Ben", "Wheeler")
    present(desk)
    admit(desk, witness, address)
    press(witness, "I understand")
    heading(witness, "Is the person you saw")
    photo_hashes(witness)
    seal(
        dept.system, subject=Lineup.objects.latest("position").members[1].offender, reference="S-1"
    )
    press(witness, "None of these is the person")
    heading(witness, "Thank you")
    follow(desk, "Back to the session")
    check(desk, "Outcome")

    # Ann has seen the gunman, so her lineup of him needs an override. It is on paper.
    for _ in range(5):
        dept.book(LIKE_GUNMAN)
    build(desk, case, "Ann", "Gunn")
    desk.get_by_text("Request an override").click()
    fill(desk, {"Reason": "The prosecutor asks."})
    check(desk, "It needs a change, or an override")
    press(desk, "Send it to a supervisor")
    expect(desk.get_by_text("Waiting for a supervisor")).to_be_visible()
    chief.goto(address)
    follow(chief, "Decide")
    chief.get_by_label("Yes", exact=True).check()
    fill(chief, {"Your reason": "Once only."})
    check(chief, "Decide on an override")
    press(chief, "Record the decision")
    desk.reload()
    present(desk, on_paper=True)
    follow(desk, "Enter the result")
    now = f"{timezone.now():%FT%H:%M}"
    desk.get_by_label("signed the instructions").check()
    desk.get_by_label("Cannot say").check()
    fill(desk, {"under the instructions": now, "under the answer": now})
    fill(desk, {"own words": "I cannot tell.", "0 to 100": "20"})
    press(desk, "Record the result")
    check(desk, "Outcome")

    desk.goto(viewing)
    follow(desk, "Adjudicate")
    desk.get_by_label("Excluded").check()
    adjudicate(desk, "DAN on the mask.")
    follow(desk, "Revise")
    adjudicate(desk, "DNA on the mask.")
    check(desk, "Outcome")

    expunge(dept.act("supervisor"), subject=bystander.booking.offender_id, reference="E-1")
    chief.goto(case)
    follow(chief, "Redact it")
    heading(chief, "Redact under order E-1")
    for choice in chief.get_by_label("Black it out").all():
        choice.check()
    check(chief, "Redact under order E-1")
    press(chief, "Redact for good")

    desk.goto(case)
    check(desk, "Case 27/7")
    timeline = desk.locator(
        "section", has=desk.get_by_role("heading", name="Timeline")
    ).inner_text()
    follow(desk, "Disclosure pack")
    desk.get_by_label("Hide the witnesses").check()
    press(desk, "Download the pack")
    fill(desk, {"More words to hide": "Copper Kettle"})
    press(desk, "Show the text again")
    check(desk, "as it will go out")
    with desk.expect_download() as download:
        press(desk, "Download the PDF alone")
    report = text_of(Path(download.value.path()).read_bytes())

    for said in (
        "viewing for Perpetrator 1 (the gunman): The viewing ended because the witness picked",
        "The photo picked is of Gunn, Al.",
        "Outcome: picked no one, but found someone similar.",
        "Outcome: picked the suspect.",
        "(a filler) was sealed under order S-1.",
        "The override was granted: “Once only.”",
        "Outcome: could not say.",
        "The finding was revised. Adjudicated: Gunn, Al was excluded as Perpetrator 1",
    ):
        assert said in timeline
        assert said in report
    assert not [word for word in ("Ames", "Boyd", "Kettle", "Quillfeather") if word in report]
