from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from accounts.roles import Right
from web.requests import act_of
from witnesses.queries import desk


def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not isinstance(user, User):
        return render(request, "witnesses/landing.html", {"demo": settings.DEMO})
    context: dict[str, Any] = {}
    if user.can(Right.WORK_CASES):
        act = act_of(request)
        context["tasks"] = list(desk.waiting_on(act))
        context["cases"] = desk.find_cases(act)[:10]
    return render(request, "witnesses/home.html", context)
