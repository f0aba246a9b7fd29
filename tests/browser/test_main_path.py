"""Chromium against `mugbook demo`: gunicorn, PostgreSQL, Valkey and Celery, all real."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.walk import (
    describe,
    follow,
    heading,
    note_conditions,
    photo_hashes,
    press,
    show_photos,
    state_confidence,
)

pytestmark = pytest.mark.browser


def sign_in(page, site, username):
    page.goto(f"{site.address}/sign-in/")
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(site.passwords[username])
    press(page, "Sign in")


def test_from_logging_a_case_to_seeing_its_outcome(demo, device):
    token = demo.token("demo-administrator")
    coding = demo.api("codings", token=token)["results"][0]
    photo = demo.api(f"photos/{coding['photo']}", token=token)
    booking = demo.api(f"bookings/{photo['booking']}", token=token)
    surname = demo.api(f"offenders/{booking['offender']}", token=token)["surname"]

    page = device()
    sign_in(page, demo, "demo-investigator")
    follow(page, "Log a case")
    page.get_by_label("Case number").fill("BROWSER-1")
    page.get_by_label("Offence").fill("Robbery")
    page.get_by_label("Date of the incident").fill("2025-03-04")
    press(page, "Log the case")
    case = page.url
    follow(page, "Add a witness")
    page.get_by_label("Name").fill("Test Witness")
    press(page, "Add the witness")
    follow(page, "Start a viewing")
    note_conditions(page)
    press(page, "Start the viewing")
    follow(page, "Set filters")
    page.get_by_label("Age at the incident, from").fill("18")
    press(page, "Count")
    expect(page.get_by_text("Age at the incident removes")).to_be_visible()
    press(page, "Save the filters")
    press(page, "Hand over this device")

    describe(page, coding["values"], questions=15)
    follow(page, "Change")
    page.get_by_label("I am certain").check()
    page.locator(".scale [aria-current]").click()
    expect(page.get_by_text("Question 2", exact=True)).to_be_visible()
    follow(page, "Check my answers")
    heading(page, "Check your answers")
    hashes = show_photos(page)
    page.reload()
    assert photo_hashes(page) == hashes
    assert surname not in page.content()
    place = hashes.index(photo["shown_sha256"])
    page.get_by_label("Looks similar").nth(place - 1).check()
    press(page, f"Photo {place + 1}")
    follow(page, "Back to the photos")
    expect(page.get_by_label("Looks similar").nth(place - 1)).to_be_checked()
    press(page, f"Photo {place + 1}")
    heading(page, f"Photo {place + 1}")
    assert photo_hashes(page) == [photo["shown_sha256"]]
    press(page, "This is the person")
    state_confidence(page)

    page.goto(case)
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    sign_in(page, demo, "demo-investigator")
    page.goto(case)
    expect(page.get_by_text("Confidence 85 of 100")).to_be_visible()
    expect(page.locator(".leads article")).to_have_count(2)
    expect(page.locator(".leads article").first).to_contain_text(surname)
    follow(page, "Why they ranked")
    expect(page.get_by_role("heading", name=re.compile(f"Why {surname}"))).to_be_visible()


def test_a_visitor_plays_a_drill_on_a_phone_and_pages_on_without_a_pick(demo, device):
    token = demo.token("demo-administrator")
    page = device(390, 800)
    page.goto(demo.address)
    press(page, "Try it as a witness")
    press(page, "Show me the face")
    heading(page, "Remember this face")
    (target,) = photo_hashes(page)
    expect(page.get_by_role("heading", name="Describe the person")).to_be_visible(timeout=15_000)
    describe(page, demo.api("codings", token=token)["results"][0]["values"], questions=3)
    first = show_photos(page)
    press(page, "None of these is the person")
    expect(page.get_by_text("Page 2")).to_be_visible()
    assert not set(first) & set(photo_hashes(page))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    press(page, "Stop looking")
    press(page, "Yes, stop looking")
    state_confidence(page)
    expect(page.get_by_text(re.compile(r"ranked this face [\d.]+ of \d{3}\."))).to_be_visible()
    assert photo_hashes(page) == [target]


def test_the_api_docs_load_from_this_server_alone(demo, device):
    page, fetched = device(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"{demo.address}/api/v1/docs/")
    expect(page.get_by_text("/api/v1/accesses/").first).to_be_visible()
    assert all(url.startswith((demo.address, "data:")) for url in fetched)
