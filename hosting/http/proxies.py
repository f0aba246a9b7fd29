"""Saying what is wrong when a request does not arrive as a sound proxy would send it."""

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest

from web.middleware import Handler

# Prometheus and health checks come past the proxy, by whatever name the server has inside.
MONITORING = ("/healthz", "/metrics")
UNKNOWN_HOST = (
    "This request's Host header is not a name in MUGBOOK_HOSTS. Either add the name there, or "
    "have the proxy pass on the Host header that the browser sent."
)
NO_SCHEME = (
    "This request has no X-Forwarded-Proto header. The proxy in front of Mugbook must set it, "
    "and pass on the Host header that the browser sent."
)


def check_proxy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.BEHIND_PROXY and request.path in MONITORING:
            request.META["HTTP_HOST"] = "127.0.0.1"
        elif problem := _problem(request):
            # A page would need its styles, which would be refused in the same way.
            return HttpResponseBadRequest(problem, content_type="text/plain; charset=utf-8")
        return get_response(request)

    return middleware


def _problem(request: HttpRequest) -> str:
    try:
        request.get_host()
    except DisallowedHost:
        return UNKNOWN_HOST
    # Taken for plain HTTP, it would be sent to HTTPS again and again.
    unmarked = settings.BEHIND_PROXY and "HTTP_X_FORWARDED_PROTO" not in request.META
    return NO_SCHEME if unmarked and not request.is_secure() else ""
