from uuid import UUID

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.acts import Act
from accounts.requests import needs
from accounts.roles import Right
from witnesses.operations import credentials
from witnesses.queries.access import staff_session
from witnesses.views.witness import open_for_witness


@require_POST
@needs(Right.WORK_CASES)
def hand_over(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return open_for_witness(request, credentials.hand_over(act, session=id))


@require_POST
@needs(Right.WORK_CASES)
def issue_code(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    code, session = credentials.issue_code(act, session=id), staff_session(act, id)
    address = request.build_absolute_uri(reverse("witness"))
    # In the fragment, which browsers send to no server, so that the code reaches no log.
    qr = segno.make(f"{address}?language={session.language}#{code.text}", error="m", micro=False)
    context = {
        "code": code,
        "session": session,
        "address": address,
        "qr": qr.svg_data_uri(scale=6, light="#fff"),
    }
    return render(request, "witnesses/code.html", context)
