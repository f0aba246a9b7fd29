"""Refusals and failures that no view answered, put as sentences for whoever is asking."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from ledger.disk import is_disk_full
from ledger.refusals import Refusal
from web.statuses import status_of
from witnesses.views import witness


def refuse(
    request: HttpRequest, status: int, code: str, message: str, title: str = "Nothing was changed"
) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"detail": message, "code": code}, status=status)
    if request.path.startswith("/witness/"):
        return witness.refusal(request, status=status, code=code)
    # Without the request: whatever failed may be what a full page needs.
    return render(None, "refusal.html", {"title": title, "message": message}, status=status)


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


class RefusalPages(MiddlewareMixin):
    """A refusal that no form caught still reaches the user as a sentence."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        context = {
            "message": str(error),
            "title": "Not found" if status_of(error) == 404 else "Nothing was changed",
        }
        return render(request, "refusal.html", context, status=status_of(error))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if "does not match any trusted origins" in reason:
        message = (
            f"Mugbook received this form at {request.scheme}://{request.get_host()}, but the page "
            "that sent it has another address. If that page was Mugbook's own, tell whoever runs "
            "the server: the proxy must pass on the browser's Host header, with its port, and set "
            "X-Forwarded-Proto."
        )
        return refuse(request, 403, "wrong_origin", message)
    message = "This page was out of date. Go back, reload it and try again."
    return refuse(request, 403, "stale_form", message)


def failure(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if is_disk_full(error):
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
