"""The rule that a password may not resemble its username."""

import re
from typing import Any
from unicodedata import normalize

from django.contrib.auth.password_validation import UserAttributeSimilarityValidator
from django.core.exceptions import ValidationError

# A shorter name turns up inside words by chance.
TELLING_LENGTH = 4


class UnlikeUsername(UserAttributeSimilarityValidator):
    """Django's own test lets a username pass once it has been padded or repeated."""

    def __init__(self) -> None:
        super().__init__(user_attributes=["username"])

    def validate(self, password: str, user: Any = None) -> None:
        super().validate(password, user)
        if user and _built_on(_bare(password), _bare(user.username)):
            raise ValidationError(self.get_error_message(), code="password_too_similar")

    def get_error_message(self) -> str:
        return "The password is too similar to the username."

    def get_help_text(self) -> str:
        return "Your password can’t contain or resemble your username."


def _built_on(password: str, name: str) -> bool:
    if not (name and password):
        return False
    if len(name) >= TELLING_LENGTH:
        return name in password or name[::-1] in password or password in name
    return name in password and not re.sub(rf"{name}|\d", "", password)


def _bare(text: str) -> str:
    """Without case, accents or punctuation."""
    return re.sub(r"[\W_]", "", normalize("NFKD", text).casefold())
