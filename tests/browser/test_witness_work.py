"""No slip of a witness's, or of the officer's, loses what the witness has done."""

import pytest
from playwright.sync_api import expect

from tests.browser.walk import check, enter, fill, follow, heading, pass_the_opening, press
from tests.support.drivers import DepartmentDriver, look
from witnesses.operations import descriptions

pytestmark = pytest.mark.browser
either_way = pytest.mark.parametrize("script", [True, False], ids=["script", "no script"])


@pytest.fixture
def viewer(live_server):
    dept = DepartmentDriver(page_size=6)
    dept.fill(8)
    return dept.start_session()


def answered(viewer):
    assert viewer.begin("First").step.question
    descriptions.give_answers(viewer.act, answers=look(3, 3))
    return viewer


def ticks(page):
    heading(page, "Is the person you saw")
    return [int(box.get_attribute("value")) for box in page.locator(":checked").all()]


def tick(page, place):
    with page.expect_response("**/keep/"):
        page.get_by_label("Looks similar").nth(place - 1).click()


def question(page, number):
    expect(page.get_by_text(f"Question {number}", exact=True)).to_be_visible()


def staff_device(device, address, dept, **options):
    page = device(**options)
    signed_in = dept.browser("investigator").cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": signed_in, "url": address}])
    return page


@either_way
def test_an_addition_survives_every_button(live_server, device, viewer, script):
    page = device(java_script_enabled=script)
    enter(page, live_server.url, answered(viewer))
    ways = {"A scar": (follow, "Change"), "A limp": (follow, "Answer more questions")}
    for text, (use, name) in (ways | {"A hat": (press, "Show me the photos")}).items():
        follow(page, "Check my answers")
        page.get_by_text("Add to this").click()
        fill(page, {"What do you remember": text})
        use(page, name)
    heading(page, "Is the person you saw")
    assert viewer.step.statements == ["First", "A scar", "A limp", "A hat"]


def test_typing_survives_a_reload_a_change_of_language_and_back(live_server, device, viewer):
    page = device()
    enter(page, live_server.url, viewer)
    fill(page, {"What do you remember": "Alto"})
    press(page, "Español")
    expect(page.get_by_label("Qué recuerda")).to_have_value("Alto")
    press(page, "English")
    heading(page, "Describe the person")
    press(page, "Continue")
    press(page, "I understand")
    pass_the_opening(page)
    follow(page, "Check my answers")
    page.get_by_text("Add to this").click()
    fill(page, {"What do you remember": "A scar"})
    page.reload()
    expect(page.get_by_label("What do you remember")).to_be_visible()
    page.go_back()
    question(page, 1)
    assert viewer.step.statements == ["Alto", "A scar"]
    assert page.evaluate("sessionStorage.length") == 0


def test_ticks_survive_a_reload_a_second_tab_a_lost_network_and_a_new_device(
    live_server, device, viewer
):
    page = device()
    enter(page, live_server.url, viewer.view())
    second_tab = page.context.new_page()
    second_tab.goto(page.url)
    for place in (1, 2, 1):
        tick(page, place)
    tick(second_tab, 4)
    page.reload()
    assert ticks(page) == [2, 4]

    page.route("**/keep/", lambda route: route.abort())
    page.get_by_label("Looks similar").nth(4).check()
    expect(page.get_by_text("Waiting for the connection")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Waiting for the connection")).to_be_visible()
    page.unroute("**/keep/")
    expect(page.get_by_text("Waiting for the connection")).to_be_hidden()

    other = device()
    enter(other, live_server.url, viewer)
    assert ticks(other) == [2, 4, 5]


@either_way
def test_certainty_is_kept_without_the_number_being_pressed_again(
    live_server, device, viewer, script
):
    page = device(java_script_enabled=script)
    enter(page, live_server.url, answered(viewer))
    for number in (2, 1):
        follow(page, "Back")
        question(page, number)
        page.get_by_label("I am certain").check()
    page.keyboard.press("Enter")
    if script:
        page.reload()
        expect(page.get_by_label("I am certain")).to_be_checked()
    follow(page, "Check my answers")
    expect(page.get_by_text("(certain)")).to_have_count(2)
    search = viewer.session.search
    assert (search.answers, search.certain) == (look(3, 3), ["nose", "chin"])


@either_way
def test_stopping_and_changing_answers_ask_first(live_server, device, viewer, script):
    page = device(java_script_enabled=script)
    enter(page, live_server.url, viewer.view())
    page.get_by_label("Looks similar").nth(2).check()
    press(page, "Stop looking")
    heading(page, "Do you want to stop looking?")
    page.go_back()
    assert ticks(page) == [3]
    press(page, "Change my answers")
    heading(page, "Do you want to change your answers?")
    page.reload()
    follow(page, "Back to the photos")
    assert (ticks(page), viewer.step.page) == ([3], 1)
    faces = {showing.photo for showing in viewer.on_page}

    press(page, "Change my answers")
    press(page, "Yes, change my answers")
    follow(page, "Check my answers")
    heading(page, "Check your answers")
    press(page, "Show me the photos")
    heading(page, "Is the person you saw")
    assert {showing.photo for showing in viewer.on_page} == faces
    press(page, "Stop looking")
    press(page, "Yes, stop looking")
    heading(page, "How sure are you?")
    press(page, "Back to the photos")
    assert (ticks(page), viewer.step.page) == ([3], 1)


@either_way
def test_back_goes_to_the_previous_question_and_never_to_staff_pages_after_a_hand_over(
    live_server, device, viewer, script
):
    descriptions.give_statement(viewer.act, text="Tall")
    session = viewer.session
    page = staff_device(device, live_server.url, viewer.dept, java_script_enabled=script)
    page.goto(live_server.url + session.case.get_absolute_url())
    page.locator(f"a[href='{session.get_absolute_url()}']").first.click()
    press(page, "Hand over this device")
    heading(page, "Before you start")
    page.go_back()
    press(page, "I understand")
    pass_the_opening(page)
    for number in (1, 2):
        question(page, number)
        page.locator("[data-key='4']").click()
    question(page, 3)
    page.go_back()
    question(page, 2)
    page.go_forward()
    question(page, 3)
    page.reload()
    for number in (2, 1):
        page.go_back()
        question(page, number)
    page.go_back()
    heading(page, "What can you say")
    for _ in range(5 if script else 1):
        page.go_back()
        expect(page.get_by_label("I am certain")).to_be_visible()
    page.goto(live_server.url + session.get_absolute_url())
    heading(page, "Sign in")


def test_back_on_a_new_device_goes_to_questions_answered_on_the_old(live_server, device, viewer):
    page = device()
    page.goto(live_server.url)
    enter(page, live_server.url, answered(viewer))
    for number in (2, 1, 1):
        page.go_back()
        question(page, number)


@either_way
def test_both_ways_back_from_an_enlarged_photo_keep_the_place(live_server, device, viewer, script):
    page = device(360, 640, java_script_enabled=script)
    enter(page, live_server.url, viewer.view())
    last = page.get_by_role("button", name="Photo 6")
    for go_back in (lambda: follow(page, "Back to the photos"), page.go_back):
        last.click()
        heading(page, "Photo 6")
        page.reload()
        go_back()
        expect(last).to_be_in_viewport(ratio=0.5)
    if script:
        page.evaluate("scrollTo(0, 333)")
        page.get_by_role("button", name="Photo 4").press("Enter")
        heading(page, "Photo 4")
        follow(page, "Back to the photos")
        expect(page.get_by_role("button", name="Photo 4")).to_be_focused()
        assert page.evaluate("scrollY") == 333
        for _ in range(6):
            page.go_back()
            heading(page, "Is the person you saw")


def test_the_code_page_names_the_witness_and_throws_no_one_out(live_server, device, viewer):
    officer, witness = staff_device(device, live_server.url, viewer.dept), device()
    old_tab = officer.context.new_page()
    old_tab.goto(live_server.url + viewer.view().session.get_absolute_url())
    officer.goto(old_tab.url)
    press(officer, "Get a code for another device")
    check(officer, "One-time code for Wren Testwitness", axe=True)
    code = officer.locator(".code").inner_text()
    officer.reload()
    expect(officer.locator(".code")).to_have_text(code)
    witness.goto(f"{live_server.url}/witness/#{code}")
    press(witness, "Continue")
    heading(witness, "Is the person you saw")

    officer.reload()
    officer.go_back()
    officer.go_forward()
    press(old_tab, "Get a code for another device")
    for tab in (officer, old_tab):
        expect(tab.get_by_text("Wren Testwitness has been let in")).to_be_visible()
    check(officer, "One-time code")
    witness.reload()
    heading(witness, "Is the person you saw")

    press(officer, "Get a new code")
    expect(officer.locator(".code")).not_to_have_text(code)
    witness.reload()
    heading(witness, "Enter your code")
