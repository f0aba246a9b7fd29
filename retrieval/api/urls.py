from rest_framework.routers import SimpleRouter

from retrieval.api import views

router = SimpleRouter(use_regex_path=False)
router.register("ranking", views.RankingViewSet, "api-ranking")
router.register("models", views.ModelViewSet, "api-model")
router.register("feature-sets", views.FeatureSetViewSet, "api-feature-set")
urlpatterns = router.urls
