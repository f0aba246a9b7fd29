"""The dashboards' pages and downloads."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.acts import Act
from accounts.roles import Right
from analytics.dashboards import export, lineups
from analytics.dashboards.display import displayed
from analytics.dashboards.filters import DashboardFilterForm
from analytics.dashboards.tabs import DASHBOARDS, Dashboard
from ledger.refusals import NotFound
from web.requests import needs


@needs(Right.ANALYSE)
def dashboard(request: HttpRequest, act: Act, board: Dashboard) -> HttpResponse:
    """With `?csv=`, the table of that panel."""
    form = DashboardFilterForm(act, request.GET)
    kept = request.GET.copy()
    sort = kept.pop("sort", [""])[-1]
    if wanted := request.GET.get("csv"):
        scope = form.scope()
        for panel in board.panels(scope):
            if panel.key == wanted:
                name = [board.key, panel.key, *[scope.source] * ("source" in board.filters)]
                return export.download(
                    act, "-".join(name), export.panel_rows(panel.sorted_by(sort))
                )
        raise NotFound("This dashboard has no such table.")
    panels = board.panels(form.scope()) if form.is_valid() else []
    context = {
        "title": board.title,
        "board": board,
        "boards": DASHBOARDS,
        "form": form,
        "filters": [field for field in form if field.name in board.filters or field.errors],
        "carried": [
            field
            for field in form
            if field.name not in board.filters and field.data and not field.errors
        ],
        "query": kept.urlencode(),
        "panels": [displayed(panel, sort) for panel in panels],
    }
    return render(request, "analytics/dashboard.html", context, status=400 if form.errors else 200)


@needs(Right.ANALYSE)
def lineup_export(request: HttpRequest, act: Act) -> HttpResponse:
    scope = DashboardFilterForm(act, request.GET).scope()
    return export.download(act, "lineups-pywitness", lineups.exported(scope))
