from django.urls import path
from rest_framework.routers import SimpleRouter

from analytics.api import views
from analytics.api.dashboards import view_set_of
from analytics.dashboards.tabs import DASHBOARDS

router = SimpleRouter(use_regex_path=False)
router.register("nightly-runs", views.NightlyRunViewSet, "api-nightly-run")
urlpatterns = [
    *router.urls,
    *(
        path(f"dashboards/{board.key}/", view_set_of(board).as_view({"get": "show"}))
        for board in DASHBOARDS
    ),
]
