from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from accounts.acts import Act
from accounts.models import User
from accounts.roles import Right
from staff.catalogue_offer import offer_to
from staff.first_day import checklist_for
from staff.operations import catalogue, first_day
from web.requests import act_of, needs
from witnesses.queries import desk, supervision

DAY, FIRST_DAY = timedelta(days=1), date(2000, 1, 1)


def home(request: HttpRequest) -> HttpResponse:
    if not isinstance(request.user, User):
        return render(request, "witnesses/landing.html", {"demo": settings.DEMO})
    act = act_of(request)
    context: dict[str, Any] = {"checklist": checklist_for(act)}
    if context["checklist"]:
        context["offer"] = offer_to(act.department)
    if act.can(Right.WORK_CASES):
        context["tasks"] = list(desk.waiting_on(act))
        context["cases"] = desk.find_cases(act)[:10]
    if act.can(Right.OVERRIDE):
        context |= _supervision(act, request.GET.get("day", ""))
    return render(request, "staff/home.html", context)


def _supervision(act: Act, wanted: str) -> dict[str, Any]:
    """Earlier days can be asked for, since on a Monday yesterday is not the last working day."""
    yesterday = act.today - DAY
    try:
        day = max(FIRST_DAY, min(date.fromisoformat(wanted), yesterday))
    except ValueError:
        day = yesterday
    return {
        "day": day,
        "earlier_day": day - DAY,
        "later_day": day + DAY if day < yesterday else None,
        "results": supervision.results_of(act, day),
        "backlogs": supervision.backlogs(act),
        "backlog_columns": supervision.COLUMNS,
    }


@needs(Right.MANAGE_DEPARTMENT)
@require_POST
def switch_on_photo_model(request: HttpRequest, act: Act) -> HttpResponse:
    first_day.switch_on_photo_model(act)
    return redirect("home")


@needs(Right.MANAGE_DEPARTMENT)
@require_POST
def dismiss_checklist(request: HttpRequest, act: Act) -> HttpResponse:
    first_day.dismiss_checklist(act)
    return redirect("home")


@needs(Right.MANAGE_DEPARTMENT)
@require_POST
def accept_offer(request: HttpRequest, act: Act) -> HttpResponse:
    catalogue.accept_offer(act)
    messages.success(request, "The catalogue is up to date.")
    return redirect("admin:mugshots_feature_changelist")
