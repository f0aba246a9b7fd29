"""The REST API's addresses, under /api/v1/."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from django.views.generic import RedirectView
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from accounts.api import views as accounts
from analytics import api as analytics
from config.middleware import POLICY
from mugshots.api import views as mugshots
from retrieval import api as retrieval
from witnesses.api import staff, witness


class Docs(SpectacularSwaggerSplitView):
    @extend_schema(exclude=True)
    def get(self, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().get(*args, **kwargs)
        # Swagger UI writes its own styles into the page.
        response["Content-Security-Policy"] = f"{POLICY}; style-src 'self' 'unsafe-inline'"
        return response


router = SimpleRouter(use_regex_path=False)
router.register("departments", accounts.DepartmentViewSet, "api-department")
router.register("users", accounts.UserViewSet, "api-user")
router.register("events", accounts.EventViewSet, "api-event")
router.register("catalogues", mugshots.CatalogueViewSet, "api-catalogue")
router.register("offenders", mugshots.OffenderViewSet, "api-offender")
router.register("bookings", mugshots.BookingViewSet, "api-booking")
router.register("photos", mugshots.PhotoViewSet, "api-photo")
router.register("codings", mugshots.CodingViewSet, "api-coding")
router.register("ranking", retrieval.RankingViewSet, "api-ranking")
router.register("models", retrieval.ModelViewSet, "api-model")
router.register("feature-sets", retrieval.FeatureSetViewSet, "api-feature-set")
router.register("cases", staff.CaseViewSet, "api-case")
router.register("witnesses", staff.WitnessViewSet, "api-case-witness")
router.register("sessions", staff.SessionViewSet, "api-session")
router.register("witness", witness.WitnessViewSet, "api-witness")
router.register("nightly-runs", analytics.NightlyRunViewSet, "api-nightly-run")

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api-docs")),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", Docs.as_view(url_name="api-schema"), name="api-docs"),
    path("token/", accounts.TokenView.as_view(), name="api-token"),
    *router.urls,
]
