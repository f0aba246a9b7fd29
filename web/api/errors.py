from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import UnreadablePostError
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from ledger.refusals import Refusal
from web.statuses import status_of


def handle(error: Exception, context: Any) -> Response | None:
    """Every error has one shape: `detail`, `code` and, where fields are at fault, `fields`."""
    if isinstance(error, Refusal):
        fields = {"fields": {error.field: [str(error)]}} if error.field else {}
        return Response({"detail": str(error), "code": error.code, **fields}, status_of(error))
    if isinstance(error, RequestDataTooBig):
        return Response({"detail": "The request is too large.", "code": "too_large"}, 413)
    if isinstance(error, UnreadablePostError):
        return Response({"detail": "The upload did not arrive whole.", "code": "invalid"}, 400)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        detail = " ".join(_messages(response.data))
        response.data = {"detail": detail, "code": "invalid", "fields": response.data}
    else:
        response.data["code"] = response.data["detail"].code
    return response


def _messages(errors: Any, name: str = "") -> list[str]:
    if isinstance(errors, dict):
        return [
            message
            for key, inner in errors.items()
            for message in _messages(inner, name if key == "non_field_errors" else str(key))
        ]
    if isinstance(errors, list):
        return [message for inner in errors for message in _messages(inner, name)]
    return [f"{name}: {errors}" if name else str(errors)]
