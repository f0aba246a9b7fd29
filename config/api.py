"""The REST API's addresses, under /api/v1/."""

from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView

from hosting.views import ApiDocs

APPS = (
    "witnesses",
    "people",
    "staff",
    "feed",
    "mugshots",
    "workbench",
    "orders",
    "retrieval",
    "analytics",
)

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api-docs")),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", ApiDocs.as_view(url_name="api-schema"), name="api-docs"),
    *(path("", include(f"{app}.api.urls")) for app in APPS),
]
