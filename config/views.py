import errno
import sys

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from psycopg.errors import DiskFull

from accounts.acts import Act
from accounts.limits import refuse
from config import health
from config.demo.seed import demo_department
from witnesses.operations import credentials, drills
from witnesses.views.witness import open_for_witness


@require_POST
def try_as_witness(request: HttpRequest) -> HttpResponse:
    department = demo_department() if settings.DEMO else None
    if department is None:
        raise Http404
    act = Act.by_system(department)
    return open_for_witness(request, credentials.hand_over(act, session=drills.start_drill(act)))


def healthz(request: HttpRequest) -> HttpResponse:
    failing = health.failing_parts()
    return JsonResponse({"ok": not failing, "failing": failing}, status=503 if failing else 200)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "This page was out of date. Go back, reload it and try again."
    return render(
        request, "refusal.html", {"title": "Nothing was changed", "message": message}, status=403
    )


def failure(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    cause = error.__cause__ if isinstance(error, DatabaseError) else error
    if isinstance(cause, DiskFull) or getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return refuse(
            request,
            507,
            "disk_full",
            "The server's disk is full, so nothing was saved. Tell an administrator.",
        )
    if isinstance(error, OperationalError | InterfaceError):
        message = (
            "The database did not answer. What was saved before is safe. Try again in a moment."
        )
        return refuse(request, 503, "unavailable", message, title="Please try again")
    message = "Something went wrong. What was saved before is safe. Go back and try again."
    return refuse(request, 500, "error", message, title="Please try again")
