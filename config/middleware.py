from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from accounts.middleware import Handler
from ledger.refusals import Refusal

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


class RefusalPages(MiddlewareMixin):
    """A refusal that no form caught still reaches the user as a sentence."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Refusal):
            return None
        context = {
            "message": str(error),
            "title": "Not found" if error.status == 404 else "Nothing was changed",
        }
        return render(request, "refusal.html", context, status=error.status)
