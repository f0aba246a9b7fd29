"""Who counts as signed in, by password or by API token."""

import secrets
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend

from accounts.models import ApiToken, User

TOKEN_LIFE = timedelta(hours=12)


def may_sign_in(user: User) -> bool:
    """Demo accounts work only while the installation runs as a demo."""
    return user.is_active and (settings.DEMO or not user.department.demo)


class StaffBackend(ModelBackend):
    def user_can_authenticate(self, user: Any) -> bool:
        return may_sign_in(user)

    def get_user(self, user_id: Any) -> User | None:
        user = User.objects.select_related("department").filter(id=user_id).first()
        return user if user and may_sign_in(user) else None


def digest(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return sha256(token.encode()).hexdigest()


def issue_token(user: User, *, at: datetime) -> tuple[str, datetime]:
    token, expires_at = secrets.token_urlsafe(32), at + TOKEN_LIFE
    ApiToken.objects.filter(user=user, expires_at__lt=at).delete()
    ApiToken.objects.create(digest=digest(token), user=user, expires_at=expires_at)
    return token, expires_at


def live_token(token: str, *, at: datetime) -> ApiToken | None:
    tokens = ApiToken.objects.select_related("user__department")
    found = tokens.filter(digest=digest(token), expires_at__gt=at).first()
    return found if found and may_sign_in(found.user) else None
