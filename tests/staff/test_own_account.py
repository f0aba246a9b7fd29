"""Passwords, API tokens and recovery codes, as their owner meets them."""

import re

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from accounts import operations
from accounts.events import UserDetails
from accounts.models import ApiToken, SecondFactor, User
from ledger.refusals import Invalid
from tests.support.addresses import body
from tests.support.authenticator import Authenticator
from tests.support.drivers import PASSWORD, DepartmentDriver
from tests.support.sign_in import enrol

NEW = "another long password"
CHANGE = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}


def test_changing_a_password_says_before_and_after_that_tokens_end(dept, capsys):
    browser = dept.browser("coder")
    browser.post("/tokens/", {"name": "Reports", "rights": ["CODE"], "days": 2})
    assert "all your API tokens: “Reports”" in body(browser.get("/password/"))
    form = CHANGE | {"request_key": "twice"}
    assert "API tokens have ended: “Reports”" in body(browser.post("/password/", form, follow=True))
    assert browser.post("/password/", form).status_code == 302
    assert (ApiToken.objects.count(), dept.user("coder").failed_sign_ins) == (0, 0)

    step = f"/admin/accounts/user/{dept.user('coder').id}/do/password/"
    done = dept.browser("administrator").post(step, {"password": PASSWORD}, follow=True)
    assert "API tokens have ended" in body(done)
    call_command("changepassword", dept.user("coder").username)
    assert "API tokens have ended" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("address", "field"), [("/password/", "old_password"), ("/recovery-codes/", "password")]
)
def test_wrong_tries_say_that_they_count_and_when_the_account_locks(dept, address, field):
    enrol(dept.user("coder"))
    browser = dept.browser("coder")
    assert "5 of those lock your account" in body(browser.get(address))
    for left in (4, 3, 2, 1):
        assert f"{left} more will lock" in body(browser.post(address, CHANGE | {field: "wrong"}))
    for password in ("wrong", PASSWORD):
        assert "account is locked" in body(browser.post(address, CHANGE | {field: password}))
    assert dept.user("coder").check_password(PASSWORD)


@pytest.mark.parametrize(
    ("username", "password"),
    [
        ("marguerite.okafor", "marguerite.okafor"),
        ("marguerite.okafor", "Okafor Marguerite 1"),
        ("jsmith", "J.Smith-spring-2031!"),
        ("jsmith", "htimsj-spring-2031!"),
        ("peña", "my name is PENA, you know"),
        ("al", "al-al-al-123456789"),
    ],
)
def test_a_password_may_not_resemble_its_username(dept, username, password):
    details = UserDetails(username=username, roles=["coder"])
    with pytest.raises(Invalid, match="similar to the username"):
        operations.add_user(dept.system, details=details, password=password)
    assert operations.add_user(dept.system, details=details, password=PASSWORD)


def test_no_door_lets_a_password_equal_its_username(dept):
    user, admin = dept.user("investigator"), dept.browser("administrator")
    name, new = user.username, {"username": "a-long-username", "roles": ["coder"]}
    own = CHANGE | {"new_password1": name, "new_password2": name}
    for reply in (
        dept.browser("investigator").post("/password/", own),
        admin.post(f"/admin/accounts/user/{user.id}/do/password/", {"password": name}),
        admin.post("/admin/accounts/user/add/", new | {"password": new["username"]}),
        dept.api("administrator").post("/api/v1/users/", new | {"password": new["username"]}),
    ):
        assert "too similar to the username" in body(reply)
    operations.set_password(dept.system, user=user.id, password="horse-battery-staple")
    renaming = {"username": "horse-battery-staple"}
    reply = dept.api("administrator").patch(f"/api/v1/users/{user.id}/", renaming)
    assert (reply.status_code, User.objects.get(id=user.id).username) == (400, name)


def test_reloading_brings_no_revoked_token_back(dept):
    browser = dept.browser("coder")
    form = {"name": "Reports", "rights": ["CODE"], "days": 2, "request_key": "k"}
    browser.post("/tokens/", form)
    browser.post(f"/tokens/{ApiToken.objects.get().id}/revoke/")
    assert "No new one was made" in body(browser.post("/tokens/", form))
    assert not ApiToken.objects.exists()


@pytest.mark.browser
def test_a_reload_keeps_the_recovery_codes_and_makes_no_second_token(device, live_server):
    user, page = DepartmentDriver().user("coder"), device()

    def press(name):
        page.get_by_role("button", name=name).click()

    def shown_through_a_reload():
        shown = page.locator(".secret").inner_text()
        page.reload()
        assert page.locator(".secret").inner_text() == shown
        return shown.split()

    def sign_in():
        page.goto(f"{live_server.url}/password/")
        page.get_by_label("Username").fill(user.username)
        page.get_by_label("Password").fill(PASSWORD)
        press("Sign in")

    def enter(code):
        page.get_by_role("textbox", name="Code").fill(code)
        press("Continue")

    sign_in()
    enter(Authenticator(page.locator(".secret").inner_text()).code())
    expect(page.get_by_role("heading", name="Keep these")).to_be_visible()
    first = shown_through_a_reload()
    page.get_by_role("link", name="I have kept them").click()

    page.get_by_role("link", name="Your API tokens").click()
    page.get_by_label("What is it for?").fill("Reports")
    page.get_by_role("checkbox").first.check()
    press("Create it")
    assert len(shown_through_a_reload()) == ApiToken.objects.count() == 1

    page.get_by_role("link", name="Your recovery codes").click()
    page.get_by_label("Your password").fill(PASSWORD)
    press("Make new recovery codes")
    second = shown_through_a_reload()
    page.get_by_role("link", name="I have kept them").click()
    expect(page.get_by_text("You have 10 left")).to_be_visible()
    press("Sign out")

    sign_in()
    enter(first[0])
    expect(page.get_by_text(re.compile("details are wrong"))).to_be_visible()
    enter(second[0])
    expect(page).to_have_url(f"{live_server.url}/password/")
    assert len(SecondFactor.objects.get().recovery_codes) == 9
