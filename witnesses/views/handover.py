from typing import Any
from uuid import UUID

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.acts import Act
from accounts.roles import Right
from web.requests import needs
from witnesses.operations import credentials
from witnesses.queries.access import staff_session
from witnesses.views.witness import open_for_witness


@require_POST
@needs(Right.WORK_CASES)
def hand_over(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return open_for_witness(request, credentials.hand_over(act, session=id))


@needs(Right.WORK_CASES)
def issue_code(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    """Looking at this page changes nothing. The code stays with this sign-in, to be shown again."""
    session, kept = staff_session(act, id), f"code for {id}"
    live = credentials.live_credential(session, at=act.at)
    if request.method == "POST":
        # A page that was drawn before the present code or access must not end it unawares.
        if live is None or request.POST.get("replaces") == live.expires_at.isoformat():
            request.session[kept] = credentials.issue_code(act, session=id).text
        return redirect("issue-code", id)
    context: dict[str, Any] = {"session": session, "credential": live}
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
