"""Letting the witness in: on the device in hand, or on another by a one-time code."""

from functools import partial
from typing import Any
from urllib.parse import urlsplit
from uuid import UUID

import segno
from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.acts import Act
from web.middleware import Handler
from witnesses.operations import credentials
from witnesses.operations.credentials import Secret
from witnesses.queries.access import staff_session
from witnesses.queries.assignments import home_of, whom_it_is_about
from witnesses.views.sightings import presenting_step

WITNESS_COOKIE = "witness"
# Names the witness session. It is no credential, which is sent to the witness's own pages alone.
HANDED_OVER_COOKIE = "handed_over"


@require_POST
@presenting_step
def hand_over(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return open_for_witness(request, credentials.hand_over(act, session=id))


@presenting_step
def issue_code(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    """Looking at this page changes nothing. The code stays with this sign-in, to be shown again."""
    session, kept = staff_session(act, id), f"code for {id}"
    live = credentials.live_credential(session, at=act.at)
    if request.method == "POST":
        # A page that was drawn before the present code or access must not end it unawares.
        if live is None or request.POST.get("replaces") == live.expires_at.isoformat():
            request.session[kept] = credentials.issue_code(act, session=id).text
        return redirect("issue-code", id)
    context: dict[str, Any] = {
        "session": session,
        "credential": live,
        "back": home_of(act, session),
        "about": whom_it_is_about(session),
    }
    if live and credentials.is_code_of(live, code := request.session.get(kept, "")):
        address = request.build_absolute_uri(reverse("witness"))
        context |= {"code": code, "address": address, "qr": _qr(address, session.language, code)}
    return render(request, "witnesses/code.html", context)


def _qr(address: str, language: str, code: str) -> str:
    # The default may only mean that no one asked, so the phone's own language is left to decide.
    query = "" if language == settings.LANGUAGE_CODE else f"?language={language}"
    # In the fragment, which browsers send to no server, so that the code reaches no log.
    qr = segno.make(f"{address}{query}#{code}", error="m", micro=False)
    return qr.svg_data_uri(scale=6, light="#fff")


def open_for_witness(request: HttpRequest, token: Secret) -> HttpResponse:
    """Give this device to the witness, and take it from whoever had it."""
    logout(request)
    response = redirect("witness-step", token.session)
    keep = partial(
        response.set_cookie, httponly=True, samesite="Strict", secure=request.is_secure()
    )
    keep(WITNESS_COOKIE, token.text, path=reverse("witness"))
    keep(HANDED_OVER_COOKIE, str(token.session), expires=token.expires_at)
    return response


def back_to_witness(get_response: Handler) -> Handler:
    """Staff pages stay in the browser's history. Going back to one leads to the witness's page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        try:
            session = UUID(request.COOKIES.get(HANDED_OVER_COOKIE, ""))
        except ValueError:
            return response
        if request.user.is_authenticated:
            response.delete_cookie(HANDED_OVER_COOKIE, samesite="Strict")
        elif _from_history(request) and _is_staff_door(request, response):
            return redirect("witness-step", session)
        return response

    return middleware


def _from_history(request: HttpRequest) -> bool:
    """Back repeats the referrer of the first visit. An address that an officer types has none."""
    before = urlsplit(request.headers.get("Referer", ""))
    return (
        request.method == "GET"
        and before.netloc == request.get_host()
        and not before.path.startswith(reverse("witness"))
    )


def _is_staff_door(request: HttpRequest, response: HttpResponse) -> bool:
    onward = response.get("Location", "")
    return request.path == reverse("home") or onward.startswith(
        (reverse("sign-in"), reverse("admin:login"))
    )
