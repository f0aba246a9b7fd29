from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from accounts.acts import Act
from accounts.roles import Right
from ledger.refusals import Conflict
from web.requests import needs
from witnesses.operations import reports
from witnesses.queries.access import PresenterAct, staff_session
from witnesses.queries.assignments import home_of
from witnesses.views.sightings import people_warning, presenting_step


def download(document: reports.Document) -> HttpResponse:
    disposition = content_disposition_header(True, f"{document.name}.pdf")
    return HttpResponse(
        document.pdf, "application/pdf", headers={"Content-Disposition": disposition}
    )


def report_or_warning(request: HttpRequest, act: Act, session: UUID) -> HttpResponse:
    """One witness's pick would point to the suspect of a lineup that is still to be presented."""
    ended = isinstance(act, PresenterAct) and staff_session(act, session).is_closed
    held = people_warning(request, act.user) if ended else None
    return held or download(reports.export_report(act, session=session))


@presenting_step
def report(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return report_or_warning(request, act, id)


@needs(Right.WORK_CASES)
def key(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    return download(reports.export_key(act, session=id))


@require_POST
@presenting_step
def sign(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    try:
        reports.sign_report(act, session=id)
    except Conflict as refusal:
        messages.error(request, str(refusal))
    return redirect(home_of(act, staff_session(act, id)))
