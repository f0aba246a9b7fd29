"""The dashboards' pages that change what is in force."""

from dataclasses import replace
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.acts import Act
from accounts.roles import Right
from analytics.dashboards import tuning
from analytics.dashboards.display import displayed
from analytics.dashboards.filters import DashboardFilters
from mugshots.queries import current_catalogue
from retrieval.feature_sets import labelled
from retrieval.forms import RestoreForm, TuningForm
from retrieval.models import FeatureSet
from web.requests import needs, posted


@needs(Right.TUNE)
def tune(request: HttpRequest, act: Act, kind: type[TuningForm], board: str) -> HttpResponse:
    form = kind(posted(request))
    form.offer(act)
    return _page(request, act, form, board)


@needs(Right.TUNE)
def restore_set(request: HttpRequest, act: Act, id: UUID) -> HttpResponse:
    form = RestoreForm(posted(request))
    form.earlier = earlier = act.find(FeatureSet, id)
    form.offer(act)
    form.offer_outcomes(act)
    asked = labelled(current_catalogue(act.department.id), earlier.features)
    form.title, form.explanation = f"Go back to {earlier}", f"It asked {asked}. {form.explanation}"
    return _page(request, act, form, "features")


def _page(request: HttpRequest, act: Act, form: TuningForm, board: str) -> HttpResponse:
    if form.carry_out(lambda: form.save(act)):
        messages.success(request, form.done)
        return redirect(f"dashboard-{board}")
    context = {
        "title": form.title,
        "form": form,
        "back": f"dashboard-{board}",
        "board": board,
        "shown": displayed(replace(tuning.in_force(DashboardFilters(act)), actions=())),
    }
    return render(request, "analytics/tuning.html", context)
