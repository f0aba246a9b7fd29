from django.urls import path
from rest_framework.routers import SimpleRouter

from staff.api import catalogue, tokens, views

router = SimpleRouter(use_regex_path=False)
router.register("departments", views.DepartmentViewSet, "api-department")
router.register("catalogues", catalogue.CatalogueViewSet, "api-catalogue")
router.register("users", views.UserViewSet, "api-user")
router.register("events", views.EventViewSet, "api-event")
router.register("accesses", views.AccessViewSet, "api-access")
urlpatterns = [path("token/", tokens.TokenView.as_view(), name="api-token"), *router.urls]
