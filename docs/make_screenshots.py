"""Take the manual's screenshots from a fresh demo:  .venv/bin/python -m docs.make_screenshots"""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from tests.browser.test_main_path import sign_in
from tests.browser.walk import describe, press, show_photos
from tests.support.installation import Installation, Site

FOLDER = Path(__file__).with_name("images")
STAFF_PAGES = {
    "admin": ("demo-administrator", "/admin/mugshots/offender/"),
    "workbench": ("demo-coder", "/coding/"),
    "dashboard": ("demo-analyst", "/dashboards/retrieval/"),
    "desk": ("demo-investigator", "/"),
}


def save(page: Page, name: str) -> None:
    page.wait_for_load_state("networkidle")
    Image.open(BytesIO(page.screenshot())).convert("RGB").save(FOLDER / f"{name}.jpg", quality=85)


def take(browser: Browser, site: Site) -> None:
    lineups = site.api("lineups", token=site.token("demo-investigator"))["results"]
    draft = next(each for each in lineups if not (each["session"] or each["discarded"]))
    builder = {"lineup": ("demo-investigator", f"/lineups/{draft['id']}/")}
    for name, (username, path) in (STAFF_PAGES | builder).items():
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        sign_in(page, site, username)
        page.goto(site.address + path)
        save(page, name)

    page = browser.new_page(viewport={"width": 1280, "height": 640})
    page.goto(site.address)
    press(page, "Try it as a witness")
    press(page, "Show me the face")
    page.get_by_role("heading", name="Describe the person").wait_for()
    codings = site.api("codings", token=site.token("demo-administrator"))["results"]
    describe(page, codings[0]["values"], questions=10)
    show_photos(page)
    save(page, "witness")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with (
        TemporaryDirectory() as folder,
        Installation(Path(folder, "home")).serving("demo") as site,
        sync_playwright() as playwright,
    ):
        take(playwright.chromium.launch(executable_path=shutil.which("chromium")), site)
