from rest_framework.routers import SimpleRouter

from analytics.api import views

router = SimpleRouter(use_regex_path=False)
router.register("nightly-runs", views.NightlyRunViewSet, "api-nightly-run")
urlpatterns = router.urls
