from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularSwaggerSplitView

from hosting import health
from hosting.http.headers import POLICY


def healthz(request: HttpRequest) -> HttpResponse:
    failing = health.failing_parts()
    return JsonResponse({"ok": not failing, "failing": failing}, status=503 if failing else 200)


class ApiDocs(SpectacularSwaggerSplitView):
    @extend_schema(exclude=True)
    def get(self, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().get(*args, **kwargs)
        # Swagger UI writes its own styles into the page.
        response["Content-Security-Policy"] = f"{POLICY}; style-src 'self' 'unsafe-inline'"
        return response
