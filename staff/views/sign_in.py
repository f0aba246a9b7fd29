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
from ledger.refusals import Refusal
from staff.views import recovery_codes
from staff.views.forms import PasswordForm, SecondFactorForm
from web.requests import posted

PENDING = "half signed in"
PENDING_SECONDS = 600


def password(request: HttpRequest) -> HttpResponse:
    form = PasswordForm(posted(request))
    if form.is_valid():
        if user := authenticate(request, **form.cleaned_data):
            assert isinstance(user, User)
            return first_factor_passed(request, user, "a password", request.GET.get("next", ""))
        form.add_error(None, sign_ins.REFUSED)
    context = {
        "form": form,
        "notice": settings.USE_NOTICE,
        "single_sign_on": bool(settings.OIDC),
        "restored": Department.objects.filter(awaiting_journal=True).exists(),
    }
    return render(request, "staff/sign_in.html", context)


def first_factor_passed(request: HttpRequest, user: User, first: str, wanted: str) -> HttpResponse:
    onward = wanted if url_has_allowed_host_and_scheme(wanted, allowed_hosts=None) else ""
    request.session.flush()
    if not sign_ins.needs_second_factor(user):
        sign_ins.admit(user, first=first, code="", at=timezone.now())
        return _finish(request, user, redirect(onward if onward.startswith("/") else "home"))
    request.session[PENDING] = {
        "user": str(user.id),
        "hash": user.get_session_auth_hash(),
        "first": first,
        "onward": onward if onward.startswith("/") else "/",
        "until": timezone.now().timestamp() + PENDING_SECONDS,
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
