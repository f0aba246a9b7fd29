from collections.abc import Callable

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
