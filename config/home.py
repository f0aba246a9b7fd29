from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from accounts.roles import Right
from witnesses.models import Case, WitnessSession
from witnesses.terms import CLOSED


def home(request: HttpRequest) -> HttpResponse:
    user = request.user
    if not isinstance(user, User):
        return render(request, "landing.html", {"demo": settings.DEMO})
    context: dict[str, Any] = {}
    if user.can(Right.WORK_CASES):
        sessions = WitnessSession.objects.filter(department=user.department, witness__isnull=False)
        still_open = sessions.exclude(stage__in=CLOSED).select_related("witness__case")
        context["open_sessions"] = still_open.order_by("-position")[:10]
        context["cases"] = Case.objects.filter(department=user.department).order_by("-position")[
            :10
        ]
    return render(request, "home.html", context)
