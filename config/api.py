"""The REST API's addresses, under /api/v1/."""

from typing import Any

from django.http import HttpResponse
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from hosting.http.headers import POLICY

APPS = ("witnesses", "staff", "mugshots", "workbench", "orders", "retrieval", "analytics")


class Docs(SpectacularSwaggerSplitView):
    @extend_schema(exclude=True)
    def get(self, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().get(*args, **kwargs)
        # Swagger UI writes its own styles into the page.
        response["Content-Security-Policy"] = f"{POLICY}; style-src 'self' 'unsafe-inline'"
        return response


urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api-docs")),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", Docs.as_view(url_name="api-schema"), name="api-docs"),
    *(path("", include(f"{app}.api.urls")) for app in APPS),
]
