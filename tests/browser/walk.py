"""Steps of the Chromium tests. Set MUGBOOK_SCREENSHOTS to a folder to see the pages."""

import os
import re
from hashlib import sha256
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def fill(page, answers):
    for label, text in answers.items():
        page.get_by_label(label).fill(text)


def enter(page, address, viewer):
    page.goto(f"{address}/witness/")
    page.locator("[name=code]").fill(viewer.new_code())
    page.locator("main button").click()
    expect(page.locator("[name=code]")).to_have_count(0)


def heading(page, name):
    expect(page.get_by_role("heading", name=name).first).to_be_visible()


def photos_loaded(page):
    for image in page.locator("main img:not([loading=lazy])").all():
        expect(image).not_to_have_js_property("naturalWidth", 0)


def photo_hashes(page):
    photos_loaded(page)
    sources = page.locator("main img").evaluate_all("all => all.map(each => each.src)")
    return [sha256(page.request.get(source).body()).hexdigest() for source in sources]


def check(page, name, *, axe=False):
    """The page with this heading fits the screen and, if asked, has no grave fault of access."""
    heading(page, name)
    page.wait_for_load_state()
    width = page.viewport_size["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    folder = os.environ.get("MUGBOOK_SCREENSHOTS")
    if axe or folder:
        found = Axe().run(page).response["violations"]
        grave = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], each["nodes"][0]["html"]) for each in grave]
    if folder:
        photos_loaded(page)
        number = len(list(Path(folder).glob(f"{width}-*")))
        page.screenshot(path=Path(folder, f"{width}-{number:02}.png"), full_page=True)


def pass_the_opening(page):
    """With nothing added, and nothing said to stand out."""
    heading(page, re.compile("Did we understand|What can you say"))
    page.locator("main .bar button").click()
    expect(page.locator(".parts, .scale")).to_be_visible()
    if page.locator(".parts").count():
        press(page, "Continue")


def describe(page, values, questions):
    """From the free description to the review of the answers, by keyboard."""
    page.get_by_label("What do you remember").fill("Someone I saw for a few seconds.")
    press(page, "Continue")
    press(page, "I understand")
    pass_the_opening(page)
    for number in range(1, questions + 1):
        expect(page.get_by_text(f"Question {number}", exact=True)).to_be_visible()
        page.keyboard.press(str(values[page.locator("[name=feature]").input_value()] or 0))
    expect(page.get_by_text(f"Question {questions + 1}", exact=True)).to_be_visible()
    follow(page, "Check my answers")
    heading(page, "Check your answers")


def show_photos(page):
    press(page, "Show me the photos")
    heading(page, "Is the person you saw")
    return photo_hashes(page)


def state_confidence(page):
    heading(page, "How sure are you?")
    fill(page, {"In your own words": "Pretty sure", "as a number": "85"})
    press(page, "Finish")
    heading(page, "Thank you")


def note_conditions(page):
    fill(
        page,
        {
            "How did the witness see": "Face to face across the counter, in good light.",
            "Who is present?": "Officer Test",
            "Why is no blind officer": "No one else is on duty.",
            "Reference of the recording": "BWV-0417",
        },
    )
    page.get_by_label("A stranger").check()


def admit(desk, witness, address):
    press(desk, "Get a code for another device")
    check(desk, "One-time code")
    # As the QR code would open it.
    witness.goto(f"{address}/witness/#{desk.locator('.code').inner_text()}")
    press(witness, "Continue")


def add_witness(desk, case, name):
    desk.goto(case)
    follow(desk, "Add a witness")
    fill(desk, {"Name": name, "Contact details": "555 0100"})
    press(desk, "Add the witness")
    return desk.locator(".witness", has_text=name)
