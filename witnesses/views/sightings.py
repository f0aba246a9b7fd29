"""Every staff answer passes through here, so that no route can show a suspect unlogged.

It goes by the record ids in the address and in the answer, and not by a list of routes, so a new
page is covered from its first day. Only the steps of presenting are exempt, for their presenter.
"""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from accounts.acts import Act
from accounts.models import User
from accounts.operations import tokens
from accounts.roles import Right
from web.requests import View, needs
from witnesses.events.presenting import EVERYONE
from witnesses.models import Assignment
from witnesses.operations.sightings import log_sightings
from witnesses.queries import sightings
from witnesses.queries.access import PresenterAct
from witnesses.queries.assignments import as_presenter

_ID = re.compile(rb"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}")
# The admin takes an id in any of the forms that Python does.
_ID_AS_TYPED = re.compile(r"(?<![0-9a-f])(?:[0-9a-f]-*){31}[0-9a-f](?![0-9a-f])", re.IGNORECASE)
_EXEMPT = "mugbook.shows_no_suspect"
# Their lists give a case's text or name its suspect, where other lists only link to it.
_WHOLE_RECORDS = ("/api/", "/overrides/", "/admin/ledger/")
_SHOWS_NO_ONE = re.compile(
    r"/((admin/|cases/|cases/new/|api/v1/|healthz)?$|(api/v1/)?(assignments|witness)/|sign-in/"
    r"|password/|recovery-codes/|tokens/|api/v1/(docs|schema|catalogues|departments|users)/)"
)

HOLDS_CASE = (
    "This is part of the case whose lineup you are to present. Once you open it, you are no longer "
    "blind, and the record will say so."
)
# The same for anyone's record, since a warning about one person would say who the suspect is.
HOLDS_PEOPLE = (
    "You have a lineup to present blind, and this page may show people or the result of a session. "
    "If it shows that lineup's suspect, you are no longer blind, and the record will say so."
)


def presenting_step(view: View) -> View:
    """For a staff page that an assigned officer may use without opening the case."""

    @needs(Right.WORK_CASES)
    @wraps(view)
    def step(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
        # A refusal to a former presenter is exempt too.
        shows_no_suspect(request)
        act = as_presenter(act, id)
        if not isinstance(act, PresenterAct):
            del request.META[_EXEMPT]
        return view(request, act, id)

    step.is_presenting_step = True  # type: ignore[attr-defined]
    return step


def shows_no_suspect(request: HttpRequest) -> None:
    request.META[_EXEMPT] = True


class Sightings(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *args: Any
    ) -> HttpResponse | None:
        """A warning in place of anything that could cost an assigned officer their blindness."""
        if _SHOWS_NO_ONE.match(request.path) or hasattr(view, "is_presenting_step"):
            return None
        if (user := _user_before_the_view(request)) is None:
            return None
        guarded = Assignment.objects.unfinished().filter(officer=user, hides_case=True)
        if not (own := list(guarded.order_by("position"))):
            return None
        named = sightings.cases_of(user.department_id, _ids_in_address(request))
        if held := next((each for each in own if each.case_id in named), None):
            return warning(request, held, of_case=True)
        # A form that was already filled in must not be lost.
        return people_warning(request, user) if request.method == "GET" else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        shows_nothing = response.status_code in (*range(300, 400), 401, 403, 404, 405, 429)
        if shows_nothing or response.status_code >= 500 or _EXEMPT in request.META:
            return response
        named, listed = _ids_in_address(request), _ids_in_answer(response)
        if (named or listed or response.streaming) and isinstance(user := request.user, User):
            act = Act(user.department, user, timezone.now())
            cases, people = _shown(request.path, act.department.id, named, listed)
            # Only exports of the gallery and of its imports are streamed.
            log_sightings(act, cases=cases, people={EVERYONE} if response.streaming else people)
        return response


def _shown(
    path: str, department: UUID, named: set[UUID], listed: set[UUID]
) -> tuple[set[UUID], set[UUID]]:
    """The cases and the people, given the ids in the address and those in the answer."""
    if path.startswith("/photos/"):
        # A page asks for dozens of these, and none belongs to a case.
        return set(), sightings.people_of(department, named)
    if path.startswith("/admin/"):
        listed = listed | sightings.subjects_of(department, named | listed)
    opened = named | listed if path.startswith(_WHOLE_RECORDS) else named
    cases = sightings.cases_of(department, opened, linked=listed)
    return cases, sightings.people_of(department, named | listed)


def people_warning(request: HttpRequest, user: User | None) -> HttpResponse | None:
    waiting = Assignment.objects.to_present().filter(officer=user, warns=True)
    held = waiting.order_by("position").first()
    return warning(request, held, of_case=False) if held else None


def warning(request: HttpRequest, assignment: Assignment, *, of_case: bool) -> HttpResponse:
    shows_no_suspect(request)
    message = HOLDS_CASE if of_case else HOLDS_PEOPLE
    if request.path.startswith("/api/"):
        detail = f"{message} To go on, POST to /api/v1/assignments/{assignment.id}/accept-warning/."
        code = "opens_assigned_case" if of_case else "risks_blindness"
        return JsonResponse({"detail": detail, "code": code}, status=409)
    case = assignment.case
    context = {
        "assignment": assignment,
        "message": message,
        "of_case": of_case,
        "barred": of_case and case.restricted and assignment.officer_id not in case.officers,
    }
    return render(request, "witnesses/blind_warning.html", context, status=409)


def _user_before_the_view(request: HttpRequest) -> User | None:
    """The API learns who holds a token only inside its view, which is too late to hold it back."""
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer" and request.path.startswith("/api/"):
        found = tokens.live_token(token.strip(), at=timezone.now())
        return found.user if found else None
    return request.user if isinstance(request.user, User) else None


def _ids_in_address(request: HttpRequest) -> set[UUID]:
    parts = [request.path, *(value for _, values in request.GET.lists() for value in values)]
    return {UUID(found) for part in parts for found in _ID_AS_TYPED.findall(part)}


def _ids_in_answer(response: HttpResponse) -> set[UUID]:
    is_text = response.get("Content-Type", "").startswith(("text/", "application/json"))
    if response.streaming or not is_text:
        return set()
    return {UUID(found.decode()) for found in set(_ID.findall(response.content))}
