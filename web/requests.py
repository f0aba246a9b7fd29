"""Turning an HTTP request into an Act."""

import json
from collections.abc import Callable
from functools import wraps
from hashlib import sha256
from typing import Any
from uuid import UUID

from django.contrib.auth.decorators import login_required
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.acts import Act
from accounts.models import User
from accounts.roles import Right
from ledger.store import Idempotency

KEY_HEADER = "Idempotency-Key"
KEY_FIELD = "request_key"

View = Callable[..., HttpResponse]


def staff_member(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data. Unlike `request.POST or None`, an empty submission still counts as one."""
    return request.POST if request.method == "POST" else None


def case_named(request: HttpRequest) -> UUID | None:
    """Links from a case to a person's record carry `?case=`, so that the log can say why."""
    try:
        return UUID(request.GET.get("case", ""))
    except ValueError:
        return None


def act_of(request: HttpRequest) -> Act:
    user = staff_member(request)
    return Act(user.department, user, timezone.now(), idempotency=idempotency_of(request, user.id))


def idempotency_of(request: HttpRequest, actor: UUID) -> Idempotency | None:
    """Keyed hashes, since both end up in an envelope that can never be erased."""
    key = request.headers.get(KEY_HEADER) or request.POST.get(KEY_FIELD)
    if request.method == "GET" or not key:
        return None
    data = getattr(request, "data", None) or request.POST
    if isinstance(data, QueryDict):
        data = {**dict(data.lists()), **dict(request.FILES.lists()), "csrfmiddlewaretoken": None}
    contents = json.dumps([request.method, request.path, data], sort_keys=True, default=_file_hash)
    return Idempotency(_opaque(json.dumps([str(actor), key])), _opaque(contents))


def needs(right: Right) -> Callable[[View], View]:
    """For staff pages. The view is called with the request, then an Act."""

    def decorate(view: View) -> View:
        @login_required
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            act = act_of(request)
            act.require(right)
            return view(request, act, **kwargs)

        return guarded

    return decorate


def _opaque(text: str) -> str:
    return salted_hmac("idempotency", text, algorithm="sha256").hexdigest()[:32]


def _file_hash(upload: UploadedFile) -> str:
    digest = sha256()
    for chunk in upload.chunks():
        digest.update(chunk)
    upload.seek(0)
    return digest.hexdigest()
