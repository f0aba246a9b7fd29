"""Rule 23, on every way in."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from rest_framework.test import APIClient

from accounts import operations
from accounts.events import UserDetails
from accounts.models import ApiToken, SecondFactor, User
from accounts.operations import tokens
from hosting.http import limits
from ledger.models import Payload
from tests.support.addresses import body
from tests.support.drivers import PASSWORD, look
from tests.support.officers import Officer, signed_in


@pytest.fixture
def officer(dept):
    return Officer(dept)


def test_rule_23_a_password_alone_opens_no_page_admin_or_api(dept, officer):
    assert signed_in(officer.browser)
    client = Client()
    assert "Enter your code" in body(officer.give_password(client))
    assert [client.get(a).status_code for a in ("/cases/", "/admin/", "/api/v1/cases/")] == [
        302,
        302,
        401,
    ]
    assert officer.ask_for_token().status_code == 401
    client.post("/admin/login/", {"username": officer.user.username, "password": PASSWORD})
    assert not signed_in(client)
    unenrolled = {
        "username": dept.user("coder").username,
        "password": PASSWORD,
        "code": "123456",
    }
    assert APIClient().post("/api/v1/token/", unenrolled).status_code == 401


def test_rule_23_each_code_and_recovery_code_works_once(officer):
    assert not officer.signs_in(officer.first_code)
    assert not officer.signs_in(officer.app.code(seconds_ahead=120))
    assert officer.signs_in(officer.app.code(seconds_ahead=30))
    assert len(officer.recovery_codes) == 10
    assert [officer.signs_in(officer.recovery_codes[0].upper()) for _ in range(2)] == [True, False]


def test_no_secret_is_stored_in_the_clear_or_reaches_the_ledger(officer):
    token = officer.ask_for_token(code=officer.recovery_codes[0]).data["token"]
    stored = str(
        [
            *SecondFactor.objects.values(),
            *ApiToken.objects.values(),
            *Payload.objects.values("text"),
        ]
    )
    secrets = [
        officer.key.replace(" ", ""),
        token,
        PASSWORD,
        officer.user.password,
        *officer.recovery_codes,
    ]
    assert not [secret for secret in secrets if secret in stored]


def test_rule_23_five_failures_by_any_way_in_lock_the_account_until_it_is_unlocked(dept, officer):
    officer.give_password(Client(), "wrong")
    officer.ask_for_token(password="wrong")
    officer.ask_for_token(code="000000")
    officer.browser.post("/password/", {"old_password": "wrong"})
    assert not User.objects.get(id=officer.user.id).locked
    # The right password must not wipe the count, or codes could be guessed without end.
    assert not officer.signs_in("000000")
    assert not officer.signs_in(officer.recovery_codes[0])
    assert officer.ask_for_token(code=officer.recovery_codes[0]).status_code == 401

    admin, account = dept.browser("administrator"), f"/admin/accounts/user/{officer.user.id}"
    admin.post(f"{account}/do/unlock/")
    assert officer.signs_in(officer.recovery_codes[0])
    history = body(admin.get(f"{account}/history/"))
    for sentence in (
        "failed on the password",
        "was locked",
        "was unlocked",
        "a password and a recovery code",
    ):
        assert sentence in history


def test_rule_23_thirty_idle_minutes_end_a_sign_in_and_activity_extends_it(officer, monkeypatch):
    start = timezone.now()
    for minutes, expected in ((29, True), (58, True), (89, False)):
        monkeypatch.setattr(timezone, "now", lambda m=minutes: start + timedelta(minutes=m))
        assert signed_in(officer.browser) == expected


def test_rule_23_enabling_a_disabled_user_again_revives_no_sign_in(dept, officer):
    for active in (False, True):
        details = UserDetails(
            username=officer.user.username, roles=["investigator"], is_active=active
        )
        operations.change_user(dept.system, user=officer.user.id, details=details)
    assert not signed_in(officer.browser)


def test_resetting_a_second_factor_ends_sign_ins_and_asks_for_a_new_one(dept, officer):
    dept.api("administrator").post(f"/api/v1/users/{officer.user.id}/reset-second-factor/")
    assert not signed_in(officer.browser)
    assert "Set up your authenticator" in body(officer.give_password(Client()))


@pytest.mark.parametrize(
    ("wanted", "reached"), [("/cases/", "/cases/"), ("//elsewhere.invalid/", "/"), ("x", "/")]
)
def test_a_sign_in_leads_on_only_to_this_site(officer, wanted, reached):
    client = Client()
    officer.give_password(client, address=f"/sign-in/?next={wanted}")
    assert client.post("/sign-in/code/", {"code": officer.recovery_codes[0]})["Location"] == reached


def test_the_use_notice_stands_on_the_sign_in_page(db, client, settings):
    assert settings.USE_NOTICE in body(client.get("/sign-in/"))


def test_a_token_is_scoped_expires_and_can_be_revoked(dept, officer):
    form = {"name": "Reports", "rights": ["WORK_CASES"], "read_only": "on", "days": 2}
    token = officer.browser.post("/tokens/", form).context["token"]
    api = APIClient(headers={"Authorization": f"Bearer {token}"})
    assert [api.get(f"/api/v1/{name}/").status_code for name in ("cases", "offenders")] == [
        200,
        403,
    ]
    assert api.post("/api/v1/cases/", {}).data["detail"] == "This token is read-only."
    assert tokens.live_token(token, at=timezone.now() + timedelta(days=2, seconds=1)) is None
    officer.browser.post(f"/tokens/{ApiToken.objects.get().id}/revoke/")
    assert api.get("/api/v1/cases/").status_code == 401
    assert (
        officer.ask_for_token(code=officer.recovery_codes[0], rights=["AUDIT"]).status_code == 403
    )


@pytest.mark.parametrize(
    "address", ["/sign-in/", "/api/v1/token/", "/witness/", "/api/v1/witness/token/"]
)
def test_guessing_from_one_address_is_cut_off_and_others_go_on(db, address, monkeypatch):
    monkeypatch.setattr(limits, "GUESS_SECONDS", 10**9)
    guess = (
        {"code": "WRONG"} if "witness" in address else {"username": "nobody", "password": "wrong"}
    )
    options = {"format": "json" if "api" in address else "multipart"}
    statuses = [
        APIClient().post(address, guess, **options).status_code for _ in range(limits.GUESSES + 1)
    ]
    assert statuses.index(429) == limits.GUESSES
    assert (
        APIClient().post(address, guess, HTTP_X_FORWARDED_FOR="127.0.0.9", **options).status_code
        == 429
    )
    assert APIClient().post(address, guess, REMOTE_ADDR="127.0.0.2", **options).status_code != 429


def test_a_runaway_script_and_a_strangers_upload_are_refused(dept, monkeypatch, client):
    upload = {"file": SimpleUploadedFile("a", bytes(3_000_000))}
    assert client.post("/sign-in/", upload).status_code == 413
    monkeypatch.setattr(limits, "CALLS_A_MINUTE", 3)
    api = dept.api("coder")
    assert 429 in [api.get("/api/v1/catalogues/").status_code for _ in range(8)]


def test_rule_22_a_supervisor_sees_who_looked_at_a_person_and_for_which_case(dept):
    person, case = dept.book(look(1)).booking.offender_id, dept.log_case()
    dept.browser("investigator").get(f"/admin/mugshots/offender/{person}/change/?case={case}")
    dept.api("administrator").get(f"/api/v1/offenders/{person}/")
    found = dept.api("supervisor").get(f"/api/v1/accesses/?subject={person}").data["results"]
    assert [(row["user"].rpartition("-")[2], row["case"]) for row in found] == [
        ("administrator", None),
        ("investigator", str(case)),
    ]
    supervisor = dept.browser("supervisor")
    log = f"/admin/accounts/access/?subject={person}"
    assert log in body(supervisor.get(f"/admin/mugshots/offender/{person}/change/"))
    assert f"/cases/{case}/" in body(supervisor.get(log))
