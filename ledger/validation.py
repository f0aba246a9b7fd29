"""Checking an operation's input against the fields of the table that will hold it."""

import re
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.text import capfirst

from ledger.refusals import Invalid

# Of a reason that someone types for what they do.
REASON_LENGTH = 1000
NOT_TEXT = "a null character or half of a surrogate pair"
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def is_text(text: str) -> bool:
    """PostgreSQL stores no null character, and UTF-8 has no form for a lone surrogate."""
    return not _UNSTORABLE.search(text)


def check_fields(model: type[models.Model], values: Mapping[str, Any]) -> None:
    """Pages, admin and API derive their checks from the same fields, so all agree."""
    for name, value in values.items():
        field = model._meta.get_field(name)
        assert isinstance(field, models.Field)
        try:
            if isinstance(value, str):
                if not is_text(value):
                    raise ValidationError(f"This holds {NOT_TEXT}.")
                if field.max_length and len(value) > field.max_length:
                    raise ValidationError(f"Use at most {field.max_length:,} characters.")
                value = value.strip()
            field.clean(value, None)
        except ValidationError as error:
            message = f"{capfirst(field.verbose_name)}: {error.messages[0]}"
            raise Invalid(message, field=name) from error


def changed_fields(row: models.Model, values: Mapping[str, Any]) -> tuple[str, ...]:
    return tuple(name for name, value in values.items() if getattr(row, name) != value)


def in_words(names: tuple[str, ...]) -> str:
    return ", ".join(name.replace("_", " ") for name in names)
