from django.urls import path

from analytics import views
from analytics.dashboards.contents import DASHBOARDS

urlpatterns = [
    path("dashboards/", views.dashboard, {"board": DASHBOARDS[0]}, name="dashboard"),
    *(
        path(
            f"dashboards/{board.key}/", views.dashboard, {"board": board}, f"dashboard-{board.key}"
        )
        for board in DASHBOARDS
    ),
    path("dashboards/lineups/pywitness.csv", views.lineup_export, name="lineup-export"),
]
