from collections.abc import Callable

from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.models import User

Handler = Callable[[HttpRequest], HttpResponse]


def department_time(get_response: Handler) -> Handler:
    """Staff read and type times in their department's zone."""

    def middleware(request: HttpRequest) -> HttpResponse:
        user = request.user
        with timezone.override(user.department.zone if isinstance(user, User) else None):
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
