"""No key that a coder presses is lost, in Chromium."""

from datetime import timedelta

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone
from playwright.sync_api import expect

from mugshots.events.catalogue import CatalogueEntry
from mugshots.models import Claim, Coding
from mugshots.operations.catalogue import publish_features
from tests.support.drivers import KEYS, DepartmentDriver, look
from tests.support.sign_in import sign_in_device

pytestmark = pytest.mark.browser
PATIENT = {"timeout": 60_000}


class Bench:
    def __init__(self, page, address):
        self.page, self.address = page, address
        self.dept = DepartmentDriver(second_coding_every=0)
        self.second, self.first = self.dept.book(), self.dept.book()
        self.open()

    def open(self, name="ann"):
        sign_in_device(self.page, self.address, self.dept.user("coder", name))
        self.page.goto(f"{self.address}/coding/?all")
        self.page.wait_for_load_state("networkidle")

    def press(self, keys, photo):
        picture = self.page.locator(f"#frame img[src*='{photo.id}']")
        expect(picture).to_have_js_property("naturalWidth", 720, **PATIENT)
        self.page.keyboard.type(keys)

    def says(self, words):
        expect(self.page.get_by_text(words)).to_be_visible(**PATIENT)

    @property
    def stored(self):
        return self.page.evaluate("Object.entries({...localStorage, ...sessionStorage}).flat()")


@pytest.fixture
def bench(device, live_server):
    return Bench(device(), live_server.url)


def test_retiring_a_feature_under_a_coder_saves_the_other_values_of_both_photos(bench):
    bench.press("12", bench.first)
    retired = CatalogueEntry(key="nose", label="Nose", low="small", high="large", retired=True)
    publish_features(bench.dept.system, features=[retired])
    bench.press("3451", bench.first)
    bench.press("544444", bench.second)
    bench.says("2 photos saved")
    assert [Coding.objects.get(photo=photo).values for photo in (bench.first, bench.second)] == [
        dict(zip(KEYS[1:], values, strict=True)) for values in ((2, 3, 4, 5, 1), (4,) * 5)
    ]


def test_signing_out_straight_after_a_key_saves_it_and_leaves_nothing_in_the_browser(bench):
    bench.press("111111", bench.first)
    bench.press("23", bench.second)
    bench.page.get_by_role("button", name="Sign out").click()
    bench.page.wait_for_url(f"{bench.address}/")
    assert Coding.objects.get().values == look(*[1] * 6)
    assert (Claim.objects.get().draft, bench.stored) == (look(2, 3), [])


def sign_out_in_another_tab(bench):
    tab = bench.page.context.new_page()
    tab.goto(f"{bench.address}/password/")
    tab.get_by_role("button", name="Sign out").click()
    tab.wait_for_url(f"{bench.address}/")
    return "Your sign-in has ended"


def stay_idle(bench):
    cookies = {cookie["name"]: cookie["value"] for cookie in bench.page.context.cookies()}
    session = SessionStore(cookies["sessionid"])
    session["active at"] = 0
    session.save()
    Claim.objects.update(expires_at=timezone.now() - timedelta(minutes=1))
    return "Your sign-in has ended"


def let_another_coder_sign_in(bench):
    sign_in_device(bench.page, bench.address, bench.dept.user("coder", "bo"))
    return "Your sign-in has ended"


def lose_the_connection(bench):
    bench.page.context.route("**/api/v1/workbench/**", lambda route: route.abort())
    bench.page.context.set_offline(True)
    return "cannot be reached"


@pytest.mark.parametrize(
    "mishap", [sign_out_in_another_tab, stay_idle, let_another_coder_sign_in, lose_the_connection]
)
def test_keys_that_cannot_be_sent_outlast_the_tab_and_are_their_coders_alone(bench, mishap):
    warning, context = mishap(bench), bench.page.context
    bench.press("123450", bench.first)
    bench.press("55555", bench.second)
    bench.says(warning)
    readable = (
        *KEYS,
        str(bench.first.id),
        str(bench.second.id),
        bench.first.booking.offender.surname,
    )
    assert not [word for word in readable if word in str(bench.stored)]
    bench.page.close()
    context.set_offline(False)
    context.unroute_all()

    bench.page = context.new_page()
    if mishap is let_another_coder_sign_in:
        bench.open("bo")
        assert (Coding.objects.count(), Claim.objects.exclude(draft={}).count()) == (0, 0)
    bench.open()
    bench.press("1", bench.second)
    bench.says("Nothing is waiting for you")
    own = Coding.objects.filter(rater__user=bench.dept.user("coder", "ann"))
    assert own.get(photo=bench.first).values == look(1, 2, 3, 4, 5, None)
    assert own.get(photo=bench.second).values == look(5, 5, 5, 5, 5, 1)
    assert bench.stored == []
