from django.urls import path

from analytics import tuning_views, views
from analytics.dashboards.tabs import DASHBOARDS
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
        path(f"dashboards/features/{address}/", tuning_views.tune, {"kind": kind}, name)
        for address, kind, name in (
            ("pins", forms.ConstraintsForm, "tune-features"),
            ("ranker", forms.RankerForm, "tune-ranker"),
            ("hand-back", forms.ReleaseForm, "tune-release"),
        )
    ),
    path("dashboards/features/sets/<uuid:id>/", tuning_views.restore_set, name="tune-set"),
    path("dashboards/health/run/", tuning_views.start_run, name="start-run"),
]
