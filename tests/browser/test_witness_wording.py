"""A witness's screens speak their language, say what will happen, and fit their phone."""

import pytest
from playwright.sync_api import expect

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from tests.browser.walk import check, enter, heading, press
from tests.support.drivers import DepartmentDriver, look
from witnesses import steps
from witnesses.operations import descriptions

pytestmark = pytest.mark.browser
PHONES = ((360, 640), (390, 844))


def in_sight(page, buttons):
    """Whole and uncovered on each phone, with the page at its top."""
    expect(page.locator(buttons).first).to_be_visible()
    for width, height in PHONES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("scrollTo(0, 0)")
        hidden = page.locator(buttons).evaluate_all(
            """all => all.filter(button => {
                const { left, width, top, bottom } = button.getBoundingClientRect();
                const at = y => document.elementFromPoint(left + width / 2, y);
                return !button.contains(at(top + 2)) || !button.contains(at(bottom - 2));
            }).map(button => button.innerText)"""
        )
        assert not hidden, (page.locator("h1").inner_text(), width)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def lineup_viewer(mode):
    dept = DepartmentDriver(lineup_mode=mode)
    photo, *_ = (dept.book(look(3, 3, 3)) for _ in range(7))
    case = dept.log_case()
    witness = dept.add_witness(case)
    dept.start_session(witness, kind="description").view()
    return dept.present(dept.lineup(witness, dept.suspect(case, photo)))


def test_the_code_screen_follows_the_phones_language_until_another_is_chosen(live_server, device):
    page = device(390, 844, locale="es-MX")
    page.goto(f"{live_server.url}/witness/")
    check(page, "Escriba su código", axe=True)
    page.get_by_role("link", name="English").click()
    heading(page, "Enter your code")
    page = device(locale="fr-FR")
    page.goto(f"{live_server.url}/witness/")
    heading(page, "Enter your code")


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_main_buttons_of_a_viewing_are_in_sight_on_a_phone(live_server, device, language):
    dept = DepartmentDriver(scales=DEFAULT_CATALOGUE)
    for _ in range(12):
        dept.book({"age": 3})
    viewer, page = dept.start_session(), device(*PHONES[0])
    descriptions.choose_language(viewer.act, language=language)
    page.goto(f"{live_server.url}/witness/?language={language}")
    in_sight(page, "main button")
    enter(page, live_server.url, viewer)
    in_sight(page, "main button")
    page.locator("textarea").fill("Tall")
    page.locator("main button").click()
    in_sight(page, "[name=version]")
    page.locator("[name=version]").click()
    expect(page.locator(".proposal q")).to_have_text("Tall")
    page.locator(".bar button").click()
    expect(page.locator(".parts")).to_be_visible()
    in_sight(page, ".bar > *")
    page.locator(".bar button").click()
    in_sight(page, ".scale button, .onward button")

    wordiest = max(steps.all_questions(viewer.act), key=lambda question: len(question.text))
    while not (step := viewer.step).enough:
        descriptions.give_answers(viewer.act, answers={step.question.feature: 3})
    descriptions.give_answers(viewer.act, answers={wordiest.feature: 3})
    number = [each.feature for each in viewer.step.questions].index(wordiest.feature) + 1
    page.goto(f"{live_server.url}/witness/{viewer.id}/questions/{number}/")
    in_sight(page, "main button:visible")
    page.locator(".ways button").last.click()
    in_sight(page, ".actions button")
    page.locator(".actions button").first.click()
    in_sight(page, ".verdicts button")
    page.locator(".verdicts .link").first.click()
    in_sight(page, "[name=then], main a")
    page.go_back()
    page.locator(".photo").first.click()
    in_sight(page, "[name=picked], main a")
    page.locator("[name=picked]").click()
    expect(page.locator("[name=percent]")).to_be_visible()
    in_sight(page, "main button, [name=percent]")


@pytest.mark.parametrize("mode", ["sequential", "simultaneous"])
def test_only_a_sequential_lineup_says_that_each_photo_comes_once(live_server, device, mode):
    viewer, page = lineup_viewer(mode), device(*PHONES[0])
    enter(page, live_server.url, viewer)
    once = int(mode == "sequential")
    in_sight(page, "[name=version]")
    expect(page.get_by_text("Each comes only once")).to_have_count(once)
    press(page, "I understand")
    in_sight(page, ".verdicts button, .photo")
    expect(page.get_by_text("not see this photo again")).to_have_count(once)


def test_a_viewing_by_filters_promises_no_questions(live_server, device):
    dept, page = DepartmentDriver(), device()
    dept.fill(3)
    viewer = dept.start_session(by_filters=True)
    descriptions.give_statement(viewer.act, text="Tall")
    enter(page, live_server.url, viewer)
    for title, button in (
        ("Before you start", "I understand"),
        ("Are you ready", "Show me the photos"),
    ):
        heading(page, title)
        words = page.locator("main").inner_text()
        assert not [word for word in ("question", "answer", "don’t know") if word in words]
        press(page, button)
    heading(page, "Is the person you saw")
