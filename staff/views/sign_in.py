"""Signing in: a password or single sign-on, then a second factor. No session exists in between."""

from typing import Any

import segno
from django.conf import settings
from django.contrib.auth import authenticate, login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from accounts import second_factor
from accounts.backend import StaffBackend
from accounts.models import Department, User
from accounts.operations import sign_ins
from accounts.operations.failures import log_failure
from accounts.sign_on.claims import Identity
from ledger.refusals import Forbidden, Refusal
from staff.views import recovery_codes
from staff.views.forms import PasswordForm, SecondFactorForm
from web.requests import posted

PENDING = "half signed in"
PENDING_SECONDS = 600


def password(request: HttpRequest) -> HttpResponse:
    form = PasswordForm(posted(request))
    if user := account_of(request, form):
        return first_factor_passed(request, user, request.GET.get("next", ""))
    context = {
        "form": form,
        "notice": settings.USE_NOTICE,
        "single_sign_on": bool(settings.OIDC),
        "restored": Department.objects.filter(awaiting_journal=True).exists(),
    }
    return render(request, "staff/sign_in.html", context)


def account_of(request: HttpRequest, form: PasswordForm) -> User | None:
    """None unless the form holds an account's password. It then says what is wrong."""
    if form.is_valid():
        if isinstance(user := authenticate(request, **form.cleaned_data), User):
            return user
        form.add_error(None, sign_ins.REFUSED)
    return None


def first_factor_passed(
    request: HttpRequest, user: User, wanted: str, identity: Identity | None = None
) -> HttpResponse:
    onward = wanted if url_has_allowed_host_and_scheme(wanted, allowed_hosts=None) else ""
    first, now = "single sign-on" if identity else "a password", timezone.now()
    if sign_ins.turned_away(user, at=now):
        raise Forbidden("This account cannot sign in now. Ask an administrator.")
    if reason := sign_ins.obstacle(user, identity, at=now):
        log_failure(user, reason, at=now)
        raise Forbidden(reason)
    request.session.flush()
    if not sign_ins.needs_second_factor(user, identity):
        sign_ins.admit(user, first=first, code="", at=now, identity=identity)
        return _finish(request, user, redirect(onward if onward.startswith("/") else "home"))
    request.session[PENDING] = {
        "user": str(user.id),
        "hash": user.get_session_auth_hash(),
        "first": first,
        "identity": identity and identity.model_dump(),
        "onward": onward if onward.startswith("/") else "/",
        "until": now.timestamp() + PENDING_SECONDS,
        "secret": None if sign_ins.is_enrolled(user) else second_factor.new_secret(),
    }
    return redirect("second-factor")


@csrf_exempt
def code(request: HttpRequest) -> HttpResponse:
    """Reloading the new recovery codes posts here again, with a CSRF token that sign-in ended."""
    if recovery_codes.UNKEPT in request.session:
        return redirect("recovery-codes")
    return _code(request)


@csrf_protect
def _code(request: HttpRequest) -> HttpResponse:
    pending, now = request.session.get(PENDING), timezone.now()
    user = (
        pending and pending["until"] > now.timestamp() and StaffBackend().get_user(pending["user"])
    )
    if not (pending and user) or user.get_session_auth_hash() != pending["hash"]:
        return redirect("sign-in")
    form, secret = SecondFactorForm(posted(request)), pending["secret"]
    if form.is_valid():
        given: dict[str, Any] = {
            "first": pending["first"],
            "identity": (identity := pending.get("identity")) and Identity(**identity),
            "code": form.cleaned_data["code"],
            "at": now,
        }
        try:
            if not secret:
                sign_ins.admit(user, **given)
                return _finish(request, user, redirect(pending["onward"]))
            codes = sign_ins.enrol(user, secret=secret, **given)
            recovery_codes.hold(request, codes, onward=pending["onward"])
            return _finish(request, user, recovery_codes.show_new(request, status=201))
        except Refusal as refusal:
            if secret:
                log_failure(user, f"Setting up an authenticator app failed. {refusal}", at=now)
            form.add_error("code", str(refusal))
    setup = secret and {
        "key": second_factor.for_typing(secret),
        "qr": segno.make(second_factor.for_scanning(secret, user.username)).svg_data_uri(scale=5),
    }
    return render(request, "staff/second_factor.html", {"form": form, "setup": setup})


def _finish(request: HttpRequest, user: User, response: HttpResponse) -> HttpResponse:
    request.session.pop(PENDING, None)
    login(request, user)
    request.session["active at"] = timezone.now().timestamp()
    # A device is a witness's or an officer's, never both at once.
    response.delete_cookie("witness", path="/witness/", samesite="Strict")
    return response
