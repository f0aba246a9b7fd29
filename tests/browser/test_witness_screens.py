"""The witness's screens in Chromium: by touch, by keyboard, in Spanish, and on a bad network."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from tests.browser.walk import check, enter, fill, follow, heading, photos_loaded, press
from tests.support.drivers import DepartmentDriver, WitnessDriver
from witnesses.operations import drills, sessions

pytestmark = pytest.mark.browser


def tap(page, name):
    page.get_by_role("button", name=name).tap()


def test_every_screen_works_by_touch_in_spanish_on_a_phone(live_server, device):
    dept = DepartmentDriver(scales=DEFAULT_CATALOGUE[:6], page_size=4)
    for age in (1, 2, 3, 4, 5):
        dept.book({"age": age})
    viewer, page = dept.start_session(), device(390, 800, has_touch=True)
    enter(page, live_server.url, viewer)
    tap(page, "Español")
    check(page, "Describa a la persona", axe=True)
    expect(page.locator("html")).to_have_attribute("lang", "es")
    fill(page, {"Qué recuerda": "Era joven."})
    tap(page, "Continuar")
    check(page, "Antes de empezar", axe=True)
    tap(page, "Lo entiendo")
    check(page, "¿Le entendimos bien?", axe=True)
    page.get_by_label("Edad aparente").select_option(label="25 o menos")
    tap(page, "Confirmar y continuar")
    check(page, "¿Cómo era su complexión?", axe=True)
    tap(page, "No lo sé")
    expect(page.get_by_text("Pregunta 2", exact=True)).to_be_visible()
    follow(page, "Atrás")
    expect(page.locator(".scale [aria-current]")).to_have_text("No lo sé")
    follow(page, "Revisar mis respuestas")
    check(page, "Revise sus respuestas", axe=True)
    tap(page, "Ver las fotos")
    check(page, "¿Está en esta página", axe=True)
    tap(page, "Foto 2")
    heading(page, "Foto 2")
    small = page.locator(".frame img").bounding_box()["width"]
    page.get_by_label("Ampliar").tap()
    assert page.locator(".frame img").bounding_box()["width"] > 1.8 * small
    assert page.locator(".frame").evaluate("frame => frame.scrollLeft") > small / 3
    check(page, "Foto 2", axe=True)
    follow(page, "Volver a las fotos")
    photos_loaded(page)
    tap(page, "Ninguna de estas")
    check(page, "¿Es esta la persona", axe=True)
    tap(page, "Dejar de mirar")
    check(page, "¿Quiere dejar de mirar?", axe=True)
    tap(page, "Sí, dejar de mirar")
    check(page, "¿Qué seguridad", axe=True)
    fill(page, {"propias palabras": "Bastante", "con un número": "60"})
    tap(page, "Terminar")
    check(page, "Gracias", axe=True)
    assert (viewer.session.search.answers, viewer.session.confidence) == ({"age": 1}, 60)


def test_a_drill_works_by_keyboard_alone_on_a_tablet(live_server, device):
    dept = DepartmentDriver()
    dept.fill(5)
    viewer = WitnessDriver(dept, drills.start_drill(dept.act("investigator"), delay_seconds=60))
    page = device(1024, 768)

    def reach(name):
        for _ in range(25):
            page.keyboard.press("Tab")
            if page.locator(":focus", has_text=name).count():
                return page.keyboard.press("Enter")
        raise AssertionError(f"Tab never reached {name}")

    enter(page, live_server.url, viewer)
    check(page, "practice search", axe=True)
    reach("Show me the face")
    check(page, "Remember this face", axe=True)
    for seconds, screen in ((20, "Please wait"), (100, "Describe the person")):
        shown = viewer.act.at - timedelta(seconds=seconds)
        type(viewer.session).objects.filter(id=viewer.id).update(target_shown_at=shown)
        page.reload()
        check(page, screen, axe=True)
    page.get_by_label("What do you remember").press_sequentially("Round")
    reach("Continue")
    heading(page, "Before you start")
    reach("I understand")
    check(page, "What can you say", axe=True)
    reach("Continue")
    check(page, "Nose", axe=True)
    page.keyboard.press("4")
    heading(page, "Chin")
    assert page.url.endswith("/questions/2/")
    page.reload()
    heading(page, "Chin")
    reach("Check my answers")
    heading(page, "Check your answers")
    reach("Show me the photos")
    check(page, "Is the person you saw")
    reach("Stop looking")
    heading(page, "Do you want to stop")
    reach("Yes, stop looking")
    heading(page, "How sure")
    for text in ("Unsure", "10"):
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    page.keyboard.press("Enter")
    check(page, "Thank you", axe=True)
    expect(page.get_by_text("ranked this face")).to_contain_text("of 5")


def test_a_dropped_network_a_second_tab_and_the_back_button_lose_nothing(live_server, device):
    dept = DepartmentDriver(page_size=2)
    dept.fill(8)
    viewer, page = dept.start_session().view(), device()
    page.route("**/images/**", lambda route: route.abort())
    enter(page, live_server.url, viewer)
    press(page, "None of these is the person")
    expect(page.get_by_text("have not arrived yet")).to_be_visible()
    page.unroute("**/images/**")
    expect(page.get_by_text("have not arrived yet")).to_be_hidden()
    assert viewer.step.page == 1

    second_tab = page.context.new_page()
    second_tab.goto(page.url)
    page.get_by_label("Looks similar").first.check()
    page.route("**/page/", lambda route: route.abort())
    press(page, "None of these is the person")
    expect(page.get_by_text("The connection was lost")).to_be_visible()
    page.unroute("**/page/")
    press(page, "None of these is the person")
    expect(page.get_by_text("Page 2")).to_be_visible()

    photos_loaded(second_tab)
    second_tab.get_by_label("Looks similar").last.check()
    expect(second_tab.get_by_text("was out of date")).to_be_visible()
    press(second_tab, "I cannot say")
    expect(second_tab.get_by_text("your first answer to it is kept")).to_be_visible()
    expect(second_tab.locator(":checked")).to_have_count(0)
    second_tab.goto(f"{live_server.url}/witness/")
    second_tab.go_back()
    expect(second_tab.get_by_text("Page 2")).to_be_visible()
    assert [p.verdict for p in viewer.session.pages.order_by("number")] == ["none", ""]


def test_a_session_that_ends_before_its_photos_arrive_leads_to_the_closing_screen(
    live_server, device
):
    dept = DepartmentDriver()
    dept.fill(2)
    viewer, page = dept.start_session().view(), device()
    page.route("**/images/**", lambda route: route.abort())
    enter(page, live_server.url, viewer)
    expect(page.get_by_text("have not arrived yet")).to_be_visible()
    sessions.abandon_session(dept.act("investigator"), session=viewer.id, reason="Unwell")
    page.unroute("**/images/**")
    heading(page, "Thank you")
