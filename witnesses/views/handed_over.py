"""On a device that was handed over, the staff pages are still in the browser's history."""

from urllib.parse import urlsplit
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from web.middleware import Handler
from witnesses.operations.credentials import Secret

# Names the witness session. It is no credential, which is sent to the witness's own pages alone.
COOKIE = "handed_over"


def remember(response: HttpResponse, token: Secret, *, secure: bool) -> None:
    response.set_cookie(
        COOKIE,
        str(token.session),
        expires=token.expires_at,
        httponly=True,
        samesite="Strict",
        secure=secure,
    )


def back_to_witness(get_response: Handler) -> Handler:
    """Going back to one of them leads to the witness's page, until staff sign in again."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        try:
            session = UUID(request.COOKIES.get(COOKIE, ""))
        except ValueError:
            return response
        if request.user.is_authenticated:
            response.delete_cookie(COOKIE, samesite="Strict")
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
