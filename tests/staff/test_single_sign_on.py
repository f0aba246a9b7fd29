"""Single sign-on, with tokens shaped as Entra ID, Okta and Keycloak send them."""

import os
import shutil
import time
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from accounts.models import SecondFactor, User
from accounts.operations import failures, sign_on
from accounts.sign_on.models import FailedSignIn, SignOnLink
from tests.support.addresses import body
from tests.support.authenticator import Authenticator
from tests.support.drivers import PASSWORD, DepartmentDriver
from tests.support.glewlwyd import Glewlwyd
from tests.support.identity_provider import (
    EMAIL,
    ENTRA,
    KEYCLOAK,
    OKTA,
    STRANGERS_KEY,
    identity_provider,
)
from tests.support.officers import Officer, signed_in
from tests.support.outside_servers import OutsideServers

SHAPES = {"entra": ENTRA, "okta": OKTA, "keycloak": KEYCLOAK}
LINK, CODE = "/sign-in/oidc/link/", "/sign-in/code/"
MFA = {"amr": ["pwd", "mfa"]}


def client_of(issuer):
    return {
        "server_metadata_url": f"{issuer}/.well-known/openid-configuration",
        "client_id": "mugbook",
        "client_secret": "b",
    }


@pytest.fixture
def provider(settings):
    with identity_provider() as provider:

        def use(shape):
            provider.shape = shape
            settings.OIDC = client_of(provider.issuer)

        def sign_on(**claims):
            """A new browser, and where it was sent next, or its status if it was refused."""
            browser = Client()
            out = browser.get("/sign-in/oidc/?next=/cases/")["Location"]
            back = browser.get(provider.approve(out, **claims))
            return browser, back.get("Location", back.status_code)

        provider.use, provider.sign_on = use, sign_on
        use(KEYCLOAK)
        yield provider


@pytest.fixture
def newcomer(dept):
    """Has never signed in."""
    user = dept.user("investigator")
    User.objects.filter(id=user.id).update(email=EMAIL.lower())
    return user


@pytest.fixture
def officer(dept, newcomer):
    return Officer(dept)


def accept(dept):
    sign_on.decide_on_provider_factor(dept.system, accepted=True)


def give_password(browser, user, address=LINK, password=PASSWORD):
    answer = browser.post(address, {"username": user.username, "password": password})
    return answer.get("Location", answer.status_code)


def last_failure():
    return FailedSignIn.objects.latest("id").reason


@pytest.mark.parametrize(
    ("make", "claims"), [("entra", {"xms_edov": True}), ("okta", {}), ("keycloak", {})]
)
def test_a_verified_address_and_a_code_link_an_account_and_the_subject_then_opens_it(
    provider, officer, make, claims
):
    provider.use(SHAPES[make])
    browser, onward = provider.sign_on(**claims)
    assert (onward, signed_in(browser), SignOnLink.objects.count()) == (CODE, False, 0)
    assert browser.post(CODE, {"code": officer.recovery_codes[0]})["Location"] == "/cases/"
    link = SignOnLink.objects.get(user=officer.user)
    assert (link.issuer, link.subject) == (provider.issuer, SHAPES[make].id_token["sub"])

    renamed = {"email": "married@example.org", "email_verified": False}
    browser, _ = provider.sign_on(**renamed, userinfo=renamed)
    browser.post(CODE, {"code": officer.recovery_codes[1]})
    assert signed_in(browser) and SignOnLink.objects.count() == 1


@pytest.mark.parametrize(
    ("make", "claims"),
    [
        ("entra", {}),
        ("entra", {"xms_edov": False}),
        ("okta", {"userinfo": {"email_verified": False}}),
        ("okta", {"userinfo": {"sub": "someone else"}}),
        ("okta", {"userinfo": {"email": "verified@example.org"}}),
        ("keycloak", {"email_verified": False}),
        ("keycloak", {"email_verified": "false"}),
        ("keycloak", {"email": "offıcer@example.org"}),
    ],
)
def test_an_address_that_is_not_vouched_for_opens_nothing_until_the_password_is_given(
    dept, provider, newcomer, make, claims
):
    provider.use(SHAPES[make])
    accept(dept)
    browser, onward = provider.sign_on(**claims, **MFA)
    assert onward == LINK and "A password was asked for" in last_failure()
    assert give_password(browser, newcomer, password="wrong") == 200
    assert User.objects.get(id=newcomer.id).failed_sign_ins == 1
    assert not signed_in(browser) and not SignOnLink.objects.exists()
    assert give_password(Client(), newcomer) == "/sign-in/"
    assert give_password(browser, newcomer) == "/cases/"
    assert signed_in(provider.sign_on(**claims, **MFA)[0])


def test_a_password_and_a_strangers_second_factor_do_not_get_round_an_authenticator(
    dept, provider, officer
):
    accept(dept)
    assert provider.sign_on(**MFA)[1] == CODE
    browser, _ = provider.sign_on(sub="stranger", email="", **MFA)
    assert give_password(browser, officer.user) == CODE
    browser.post(CODE, {"code": "000000"})
    assert not signed_in(browser) and not SignOnLink.objects.exists()
    browser.post(CODE, {"code": officer.recovery_codes[0]})
    assert signed_in(provider.sign_on(sub="stranger", **MFA)[0])


def test_an_address_that_passes_to_someone_else_does_not_take_the_account_with_it(
    dept, provider, newcomer
):
    accept(dept)
    assert provider.sign_on(**MFA)[1] == "/cases/"
    browser, onward = provider.sign_on(sub="successor", **MFA)
    assert (onward, give_password(browser, newcomer)) == (LINK, 403)
    assert "linked to another sign-on" in last_failure()


def test_links_and_acceptance_hold_for_their_own_issuer_alone(dept, provider, newcomer):
    accept(dept)
    provider.sign_on(**MFA)
    provider.use(KEYCLOAK._replace(path="/realms/other"))
    browser, onward = provider.sign_on(**MFA)
    assert (onward, give_password(browser, newcomer)) == (LINK, CODE)


@pytest.mark.parametrize("make", SHAPES)
def test_an_attested_second_factor_is_enough_once_the_administrator_accepts_it(
    dept, provider, officer, make
):
    provider.use(shape := SHAPES[make])
    browser, _ = provider.sign_on(xms_edov=True)
    browser.post(CODE, {"code": officer.recovery_codes[0]})
    accept(DepartmentDriver())
    assert provider.sign_on(**shape.two_factors)[1] == CODE

    admin, page = dept.browser("administrator"), "/admin/accounts/signonlink/do/second-factor/"
    admin.post(page, {"accepted": "on"})
    assert signed_in(provider.sign_on(**shape.two_factors)[0])
    assert provider.sign_on()[1] == provider.sign_on(userinfo=MFA, amr=["otp"])[1] == CODE
    history = body(admin.get(f"/admin/accounts/user/{officer.user.id}/history/"))
    assert "single sign-on and the provider&#x27;s second factor" in history

    api = dept.api("administrator")
    assert api.get("/api/v1/single-sign-on/").data["accept_second_factor"]
    api.post("/api/v1/single-sign-on/", {"accept_second_factor": False})
    assert provider.sign_on(**shape.two_factors)[1] == CODE


def test_only_a_listed_acr_attests_a_second_factor_and_the_first_is_asked_for(
    dept, provider, newcomer, settings
):
    settings.OIDC_TWO_FACTOR_ACRS = ["silver", "gold"]
    accept(dept)
    assert provider.sign_on(acr="bronze")[1] == CODE
    assert provider.asked["acr_values"] == "silver"
    assert signed_in(provider.sign_on(acr="gold")[0])


def test_the_providers_own_session_does_not_let_the_next_person_at_a_device_in(
    dept, provider, newcomer
):
    accept(dept)
    assert signed_in(provider.sign_on(auth_time=int(time.time()), **MFA)[0])
    assert (provider.asked["prompt"], provider.asked["max_age"]) == ("login", "600")
    assert provider.sign_on(auth_time=int(time.time()) - 3600, **MFA)[1] == 403


def test_rule_23_one_factor_cannot_set_up_an_authenticator_beside_the_providers_two(
    dept, provider, newcomer
):
    accept(dept)
    early = Client()
    give_password(early, newcomer, "/sign-in/")
    app = Authenticator.from_page(body(early.get(CODE)))
    assert signed_in(provider.sign_on(**MFA)[0])
    early.post(CODE, {"code": app.code()})
    assert give_password(Client(), newcomer, "/sign-in/") == provider.sign_on()[1] == 403
    assert not signed_in(early) and not SecondFactor.objects.exists()

    # For the day when the provider is down.
    call_command("changepassword", newcomer.username, "--reset-second-factor", stdout=StringIO())
    assert SignOnLink.objects.get().undone_at


@pytest.mark.parametrize("door", ["admin", "api"])
def test_an_administrator_sees_and_undoes_a_link_and_it_does_not_come_back_by_itself(
    dept, provider, newcomer, door
):
    accept(dept)
    browser, _ = provider.sign_on(**MFA)
    token, admin, api = (
        dept.api("investigator"),
        *(way("administrator") for way in (dept.browser, dept.api)),
    )
    (link,) = api.get(f"/api/v1/sign-on-links/?user={newcomer.id}").data["results"]
    page = f"/admin/accounts/signonlink/{link['id']}"
    assert page in body(admin.get(f"/admin/accounts/user/{newcomer.id}/change/"))
    assert link["subject"] in body(admin.get(f"{page}/change/"))
    if door == "admin":
        admin.post(f"{page}/do/undo/")
    else:
        api.post(f"/api/v1/sign-on-links/{link['id']}/undo/")
    assert not signed_in(browser) and token.get("/api/v1/cases/").status_code == 401
    browser, onward = provider.sign_on(**MFA)
    assert (onward, give_password(browser, newcomer)) == (LINK, "/cases/")


@pytest.mark.parametrize(
    ("state", "reason"), [({"locked": True}, "locked"), ({"is_active": False}, "disabled")]
)
def test_a_link_opens_no_locked_or_disabled_account(dept, provider, newcomer, state, reason):
    accept(dept)
    provider.sign_on(**MFA)
    User.objects.filter(id=newcomer.id).update(**state)
    assert provider.sign_on(**MFA)[1] == 403
    assert reason in last_failure()


@pytest.mark.parametrize(
    ("flaw", "reason"),
    [
        ({"nonce": "old"}, "nonce"),
        ({"aud": "another"}, "aud"),
        ({"exp": 1}, "expired"),
        ({"iss": "http://127.0.0.1/another-tenant/v2.0"}, "iss"),
        ({"key": STRANGERS_KEY}, "signature"),
        ({"sub": "\0"}, "no usable ID token"),
    ],
)
def test_a_flawed_token_is_refused_and_the_flaw_is_logged(provider, newcomer, flaw, reason, caplog):
    assert provider.sign_on(**flaw)[1] == 403
    (line,) = [line for line in caplog.records if line.name == "mugbook.sign_in"]
    assert reason in last_failure() == line.fields["reason"]


def test_a_return_address_works_only_in_the_browser_that_set_out(provider, newcomer, client):
    back = provider.approve(client.get("/sign-in/oidc/")["Location"])
    assert Client().get(back).status_code == 403
    assert "without its cookie" in last_failure()


def test_faults_of_the_set_up_are_named_for_administrators_and_quote_no_one(dept, provider, client):
    expired = {"error": "invalid_client", "error_description": "AADSTS7000222: Zyzzyva's secret"}
    provider.faults = {"token": (401, expired)}
    assert provider.sign_on()[1] == 403
    provider.faults = {"openid-configuration": (503, {})}
    assert client.get("/sign-in/oidc/").status_code == 409
    provider.faults = {}
    provider.use(ENTRA._replace(path="/common/v2.0"))
    assert client.get("/sign-in/oidc/").status_code == 409
    page = body(dept.browser("administrator").get("/admin/accounts/failedsignin/"))
    for reason in ("invalid_client, AADSTS7000222", "HTTP status 503", "your tenant&#x27;s id"):
        assert reason in page
    assert "Zyzzyva" not in page


def test_an_accounts_failures_stay_in_its_department_and_no_flood_pushes_them_out(
    dept, newcomer, client, monkeypatch
):
    monkeypatch.setattr(failures, "KEPT", 2)
    give_password(client, newcomer, "/sign-in/", password="wrong")
    for _ in range(3):
        give_password(client, User(username="Zyzzyva"), "/sign-in/")

    def reasons(dept):
        rows = dept.api("administrator").get("/api/v1/failed-sign-ins/").data["results"]
        return [row["reason"] for row in rows]

    unknown = ["No account has the username that was typed."] * 2
    assert reasons(dept) == [*unknown, "The password was wrong."]
    assert reasons(DepartmentDriver()) == unknown


def test_a_real_provider_over_tls_links_an_account_and_then_opens_it(
    dept, officer, settings, tmp_path, monkeypatch
):
    if not (program := shutil.which("glewlwyd")):
        (pytest.fail if os.environ.get("MUGBOOK_REQUIRE_PROVIDER") else pytest.skip)(
            "Glewlwyd is not on PATH"
        )

    def signed_on():
        browser = Client()
        back = real.approve(browser.get("/sign-in/oidc/")["Location"])
        return browser, browser.get(back).get("Location")

    with OutsideServers(tmp_path) as outside:
        real = Glewlwyd(program, outside, "http://testserver/sign-in/oidc/return/")
        settings.OIDC = client_of(real.issuer)
        assert Client().get("/sign-in/oidc/").status_code == 409
        assert "certificate is not trusted" in last_failure()
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", real.certificate)
        accept(dept)

        # It sends the officer's address, but does not say that it is verified.
        browser, onward = signed_on()
        assert (onward, give_password(browser, officer.user)) == (LINK, CODE), last_failure()
        browser.post(CODE, {"code": officer.recovery_codes[0]})
        assert signed_in(browser) and signed_on()[1] == CODE

        settings.OIDC["client_secret"] = "expired"
        assert signed_on()[1] is None
        assert "client id" in last_failure()
