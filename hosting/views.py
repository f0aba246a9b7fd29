from django.http import HttpRequest, HttpResponse, JsonResponse

from hosting import health


def healthz(request: HttpRequest) -> HttpResponse:
    failing = health.failing_parts()
    return JsonResponse({"ok": not failing, "failing": failing}, status=503 if failing else 200)
