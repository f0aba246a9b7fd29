"""Limits on guessing, on the size of a request and on the rate of API calls."""

import re
import time
from collections import Counter
from typing import Any
from urllib.parse import unquote

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from rest_framework.throttling import BaseThrottle

from accounts.models import Guesses
from hosting.http.chunked_bodies import CUT_SHORT, MAX_UPLOAD_BYTES
from hosting.http.error_pages import is_api, refuse
from ledger.validation import NOT_TEXT, is_text

GUESSES = 30
GUESS_SECONDS = 300
# By URL name. Each group has its own allowance.
GUESSABLE = {
    "sign-in": "staff",
    "second-factor": "staff",
    "oidc-link": "staff",
    "api-token": "staff",
    "witness": "witness",
    "api-witness-token": "witness",
}
CALLS_A_MINUTE = 6000
# In UTF-8, as the Latin-1 text that WSGI makes of it. Django would put U+FFFD in its place.
ENCODED_SURROGATE = re.compile("\xed[\xa0-\xbf][\x80-\xbf]")


class Limits(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Before the CSRF check, which would first write a stranger's whole upload to disk."""
        length = request.headers.get("Content-Length", "")
        # The API reads a body only after it has checked the token.
        trusted = request.user.is_authenticated or is_api(request)
        uploading = trusted and request.content_type == "multipart/form-data"
        limit = MAX_UPLOAD_BYTES if uploading else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length.isdecimal() and int(length) > limit:
            return refuse(request, 413, "too_large", "The request is too large.")
        if CUT_SHORT in request.META:
            return refuse(request, 400, "invalid", "The request's body did not arrive whole.")
        query_text = unquote(request.META.get("QUERY_STRING", ""), "latin-1")
        for part, text in (
            ("The address", f"{unquote(request.path, 'latin-1')} {query_text}"),
            ("A header", " ".join(map(str, request.headers.values()))),
        ):
            if not is_text(text) or ENCODED_SURROGATE.search(text):
                return refuse(request, 400, "invalid", f"{part} holds {NOT_TEXT}.")
        return None

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponse | None:
        """Counted before it is tried, so that guesses sent side by side all count."""
        if (key := _guess_key(request)) and _count(key) > GUESSES:
            message = "Too many failed attempts have come from this address. Wait five minutes."
            response = refuse(request, 429, "throttled", message)
            response["Retry-After"] = GUESS_SECONDS
            return response
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code in (201, 302) and (key := _guess_key(request)):
            Guesses.objects.filter(key=key, count__gt=0).update(count=F("count") - 1)
        return response


class RequestRate(BaseThrottle):
    """For each credential, in each web process. It stops a runaway script, and costs no query."""

    _minute = 0
    _calls: Counter[int] = Counter()

    def allow_request(self, request: Any, view: Any) -> bool:
        if (minute := int(time.time() // 60)) != RequestRate._minute:
            RequestRate._minute, RequestRate._calls = minute, Counter()
        caller = hash(request.user.pk or request.headers.get("Authorization") or _address(request))
        RequestRate._calls[caller] += 1
        return RequestRate._calls[caller] <= CALLS_A_MINUTE

    def wait(self) -> float:
        return 60 - time.time() % 60


def _address(request: HttpRequest) -> str:
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    return (settings.BEHIND_PROXY and forwarded) or request.META.get("REMOTE_ADDR", "")


def _guess_key(request: HttpRequest) -> str | None:
    match = request.resolver_match
    group = request.method == "POST" and match and GUESSABLE.get(match.url_name or "")
    return salted_hmac(group, _address(request)).hexdigest() if group else None


def _count(key: str) -> int:
    window = int(time.time() // GUESS_SECONDS)
    Guesses.objects.filter(window__lt=window).delete()
    with transaction.atomic():
        guesses, _ = Guesses.objects.select_for_update().get_or_create(
            key=key, defaults={"window": window, "count": 0}
        )
        guesses.count += 1
        guesses.save()
    return guesses.count
