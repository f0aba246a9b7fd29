from django.urls import path
from rest_framework.routers import SimpleRouter

from staff.api import catalogue, sign_on, tokens, views

router = SimpleRouter(use_regex_path=False)
router.register("departments", views.DepartmentViewSet, "api-department")
router.register("catalogues", catalogue.CatalogueViewSet, "api-catalogue")
router.register("users", views.UserViewSet, "api-user")
router.register("events", views.EventViewSet, "api-event")
router.register("accesses", views.AccessViewSet, "api-access")
router.register("sign-on-links", sign_on.SignOnLinkViewSet, "api-sign-on-link")
router.register("failed-sign-ins", sign_on.FailedSignInViewSet, "api-failed-sign-in")
single_sign_on = sign_on.SingleSignOnView.as_view({"get": "show", "post": "decide"})
urlpatterns = [
    path("token/", tokens.TokenView.as_view(), name="api-token"),
    path("single-sign-on/", single_sign_on, name="api-single-sign-on"),
    *router.urls,
]
