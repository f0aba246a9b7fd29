from rest_framework.routers import SimpleRouter

from workbench.api.views import WorkbenchViewSet

router = SimpleRouter(use_regex_path=False)
router.register("workbench", WorkbenchViewSet, "api-workbench")
urlpatterns = router.urls
