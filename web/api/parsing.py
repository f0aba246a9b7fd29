from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import QueryDict
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

from ledger.refusals import Invalid
from ledger.validation import NOT_TEXT, is_text

# What Django's multipart parser leaves of a surrogate's three bytes.
REPLACED_SURROGATE = "\ufffd" * 3


class BoundedJSONParser(JSONParser):
    """Refuses a large body before reading it, and a bottomless one without a traceback."""

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        length = (parser_context or {})["request"].headers.get("Content-Length") or 0
        if int(length) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError as error:
            raise ParseError("The JSON is nested too deeply.") from error


def check_text(data: Any) -> None:
    """Every key and value, at any depth, before an error can quote it or a query can hold it."""
    multipart = isinstance(data, QueryDict)
    waiting: list[tuple[str | None, Any]] = [(None, dict(data.lists()) if multipart else data)]
    while waiting:
        field, value = waiting.pop()
        if isinstance(value, dict):
            # Last, so that a key has been checked before it names the field at fault.
            waiting += [(field or key, inner) for key, inner in value.items()]
            waiting += [(field, key) for key in value]
        elif isinstance(value, list):
            waiting += [(field, inner) for inner in value]
        elif isinstance(value, str) and (
            not is_text(value) or (multipart and REPLACED_SURROGATE in value)
        ):
            raise Invalid(f"{field or 'The request'} holds {NOT_TEXT}.", field=field)
