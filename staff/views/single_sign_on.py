"""Optional OpenID Connect. It creates no accounts: a person is linked to theirs at first use."""

import re
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import errors
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from joserfc.errors import JoseError
from requests import RequestException
from requests.exceptions import SSLError

from accounts.operations import sign_on
from accounts.operations.failures import log_failure
from accounts.sign_on import claims, queries
from accounts.sign_on.claims import Identity
from ledger.refusals import Conflict, Forbidden
from staff.views.forms import PasswordForm
from staff.views.sign_in import PENDING_SECONDS, account_of, first_factor_passed
from web.requests import posted

ONWARD = "after single sign-on"
UNLINKED = "signed on, with no link"
PROVIDER_ERRORS = (AuthlibBaseError, JoseError, RequestException, KeyError, ValueError)
SEE_THE_LOG = "An administrator can read why under “Failed sign-ins”."
MEANINGS = {
    "access_denied": "The person cancelled, or is not assigned to the application.",
    "invalid_client": "The client id or secret is wrong, or the secret has expired.",
    "unauthorized_client": "Check the client id and secret, and that the code flow is allowed.",
}


def start(request: HttpRequest) -> HttpResponse:
    provider, options = _provider(), dict[str, object]()
    request.session[ONWARD] = request.GET.get("next", "")
    if queries.acceptances().exists():
        options = {"prompt": "login", "max_age": sign_on.FRESH_SECONDS}
        if settings.OIDC_TWO_FACTOR_ACRS:
            options["acr_values"] = settings.OIDC_TWO_FACTOR_ACRS[0]
    back = request.build_absolute_uri(reverse("oidc-return"))
    try:
        return provider.authorize_redirect(request, back, **options)
    except PROVIDER_ERRORS as error:
        _log(error)
        raise Conflict(f"Single sign-on is not working. {SEE_THE_LOG}") from error


def finish(request: HttpRequest) -> HttpResponse:
    provider, onward, now = _provider(), request.session.get(ONWARD, ""), timezone.now()
    try:
        token = provider.authorize_access_token(request)
        identity = claims.identity_in(
            token["userinfo"], two_factor_acrs=settings.OIDC_TWO_FACTOR_ACRS
        )
    except PROVIDER_ERRORS as error:
        _log(error)
        raise Forbidden(f"Single sign-on did not succeed. Try again. {SEE_THE_LOG}") from error
    if user := queries.linked_user(identity.subject):
        return first_factor_passed(request, user, onward, identity)
    if user := sign_on.first_used_by(_verified_email(provider, token), at=now):
        proved = identity.model_copy(update={"proof": "a verified email address"})
        return first_factor_passed(request, user, onward, proved)
    request.session.flush()
    request.session[UNLINKED] = {
        "identity": identity.model_dump(exclude={"proof"}),
        "onward": onward,
        "until": now.timestamp() + PENDING_SECONDS,
    }
    return redirect("oidc-link")


def link(request: HttpRequest) -> HttpResponse:
    """The provider has said who this is, but not which account is theirs. A password does."""
    waiting = request.session.get(UNLINKED)
    if not waiting or waiting["until"] < timezone.now().timestamp():
        return redirect("sign-in")
    identity = Identity(**waiting["identity"], proof="its password")
    form = PasswordForm(posted(request))
    if user := account_of(request, form):
        return first_factor_passed(request, user, waiting["onward"], identity)
    return render(request, "staff/link_account.html", {"form": form, "name": identity.name})


def _verified_email(provider: Any, token: dict[str, Any]) -> str:
    """Okta says whether an address is verified only at its userinfo endpoint."""
    said = token["userinfo"]
    if not claims.says_whether_verified(said) and "userinfo_endpoint" in provider.server_metadata:
        try:
            said = provider.userinfo(token=token)
        except PROVIDER_ERRORS as error:
            _log(error)
    return claims.verified_email(said)


def _provider() -> Any:
    if not settings.OIDC:
        raise Http404
    options = {
        "scope": "openid email profile",
        "code_challenge_method": "S256",
        "default_timeout": 10,
    }
    return OAuth().register("provider", **settings.OIDC, client_kwargs=options)


def _log(error: Exception) -> None:
    log_failure(None, f"Single sign-on failed. {_reason(error)}", at=timezone.now())


def _reason(error: Exception) -> str:
    match error:
        case errors.MismatchingStateError():
            return "The browser came back too late, a second time, or without its cookie."
        case errors.MismatchingIssuerError():
            return (
                "MUGBOOK_OIDC_ISSUER is not the issuer that the provider declares. For Entra ID "
                "it must hold your tenant's id, and not a domain, “common” or “organizations”."
            )
        case errors.InvalidIDTokenError() | errors.InvalidUserInfoError() | JoseError():
            return f"The provider's answer did not pass its checks ({error})."
        case AuthlibBaseError():
            # Its description can name a person, and anyone can put one in the return address.
            code = error.error if re.fullmatch("[a-z_]{1,40}", str(error.error)) else "an error"
            numbers = re.findall(r"AADSTS\d{1,9}", str(error.description))[:1]
            said = f"The provider answered {', '.join([str(code), *numbers])}."
            return f"{said} {MEANINGS.get(str(code), '')}".strip()
        case SSLError():
            return "The provider's certificate is not trusted. See REQUESTS_CA_BUNDLE."
        case RequestException() if error.response is not None:
            return f"The provider answered with HTTP status {error.response.status_code}."
        case OSError() if not isinstance(error, ValueError):
            return "The provider could not be reached."
    return "The provider's answer was not OpenID Connect, or held no usable ID token."
