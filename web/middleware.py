from collections.abc import Callable

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from accounts import customs
from accounts.models import User

Handler = Callable[[HttpRequest], HttpResponse]


def department_time(get_response: Handler) -> Handler:
    """Staff read and type times, dates and measures as their department does."""

    def middleware(request: HttpRequest) -> HttpResponse:
        department = request.user.department if isinstance(request.user, User) else None
        usual = department.customs if department else customs.Customs()
        with (
            timezone.override(department.zone if department else None),
            customs.override(usual),
            translation.override(usual.language),
        ):
            return get_response(request)

    return middleware


def idle_timeout(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        user, now = request.user, timezone.now().timestamp()
        if isinstance(user, User):
            idle = now - request.session.setdefault("active at", now)
            if idle > user.department.idle_minutes * 60:
                logout(request)
            # A page that polls for progress is no sign of a person. Nor is every hit worth a write.
            elif idle > 10 and "X-Poll" not in request.headers:
                request.session["active at"] = now
        return get_response(request)

    return middleware
