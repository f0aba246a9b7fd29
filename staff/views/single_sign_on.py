"""Optional OpenID Connect. It stands in for the password, and creates no accounts."""

from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from joserfc.errors import JoseError
from requests import RequestException

from accounts.models import User
from accounts.operations.sign_ins import may_sign_in
from ledger.refusals import Conflict, Forbidden
from staff.views.sign_in import first_factor_passed


def start(request: HttpRequest) -> HttpResponse:
    request.session["after single sign-on"] = request.GET.get("next", "")
    try:
        return _provider().authorize_redirect(
            request, request.build_absolute_uri(reverse("oidc-return"))
        )
    except RequestException as error:
        raise Conflict("The sign-on service did not answer. Use your password instead.") from error


def finish(request: HttpRequest) -> HttpResponse:
    try:
        claims = _provider().authorize_access_token(request).get("userinfo", {})
    except (AuthlibBaseError, JoseError, RequestException) as error:
        raise Forbidden("Single sign-on did not succeed. Try again.") from error
    email = claims.get("email") if claims.get("email_verified") is True else None
    users = list(User.objects.filter(email__iexact=email, is_active=True)[:2]) if email else []
    if len(users) != 1 or users[0].locked or not may_sign_in(users[0]):
        raise Forbidden("No one account that can sign in has that verified email address.")
    onward = request.session.get("after single sign-on", "")
    return first_factor_passed(request, users[0], "single sign-on", onward)


def _provider() -> Any:
    if not settings.OIDC:
        raise Http404
    options = {"scope": "openid email", "code_challenge_method": "S256", "default_timeout": 10}
    return OAuth().register("provider", **settings.OIDC, client_kwargs=options)
