from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from web.middleware import Handler

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def private_responses(get_response: Handler) -> Handler:
    """Nothing stays in a cache for the next person at the device, and no typed text can run."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        add_never_cache_headers(response)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware
