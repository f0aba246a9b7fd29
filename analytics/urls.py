from django.urls import path

from analytics import tuning_views, views
from analytics.dashboards.tabs import DASHBOARDS
from analytics.forms import RunForm
from retrieval import forms

urlpatterns = [
    path("dashboards/", views.dashboard, {"board": DASHBOARDS[0]}, name="dashboard"),
    *(
        path(
            f"dashboards/{board.key}/", views.dashboard, {"board": board}, f"dashboard-{board.key}"
        )
        for board in DASHBOARDS
    ),
    path("dashboards/lineups/pywitness.csv", views.lineup_export, name="lineup-export"),
    *(
        path(f"dashboards/{board}/{slug}/", tuning_views.tune, {"kind": kind, "board": board}, name)
        for board, slug, kind, name in (
            ("features", "pins", forms.ConstraintsForm, "tune-features"),
            ("features", "ranker", forms.RankerForm, "tune-ranker"),
            ("features", "hand-back", forms.ReleaseForm, "tune-release"),
            ("health", "run", RunForm, "start-run"),
        )
    ),
    path("dashboards/features/sets/<uuid:id>/", tuning_views.restore_set, name="tune-set"),
]
