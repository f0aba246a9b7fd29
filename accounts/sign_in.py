"""Who counts as signed in, by password or by API token."""

import logging
import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.contrib.auth.backends import BaseBackend
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from accounts import events
from accounts.acts import Act
from accounts.models import ApiToken, User
from accounts.operations.sign_ins import record_failure
from accounts.roles import Right
from ledger.refusals import Forbidden, Invalid

TOKEN_LIFE = timedelta(hours=12)
LONGEST_TOKEN_LIFE = timedelta(days=90)

log = logging.getLogger(__name__)


def may_sign_in(user: User) -> bool:
    """Demo accounts work only while the installation runs as a demo."""
    department = user.department
    return (
        user.is_active
        and not department.awaiting_journal
        and (settings.DEMO or not department.demo)
    )


class StaffBackend(BaseBackend):
    def authenticate(
        self, request: Any, username: str = "", password: str = "", **_: Any
    ) -> User | None:
        """The first factor alone. Every wrong password counts towards the lockout."""
        user = User.objects.select_related("department").filter(username__iexact=username).first()
        if user is None:
            # As slow as for a real account. The name is not logged: it may be a password.
            make_password(password)
            log.warning("A sign-in named no account")
            return None
        if not user.check_password(password):
            record_failure(user, wrong="password", at=timezone.now())
            return None
        return user if may_sign_in(user) and not user.locked else None

    def get_user(self, user_id: Any) -> User | None:
        user = User.objects.select_related("department").filter(id=user_id).first()
        return user if user and may_sign_in(user) else None


def digest(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return sha256(token.encode()).hexdigest()


@transaction.atomic
def issue_token(
    user: User,
    *,
    at: datetime,
    name: str = "API sign-in",
    rights: Collection[str] = (),
    read_only: bool = False,
    life: timedelta = TOKEN_LIFE,
) -> tuple[str, datetime]:
    """With no `rights`, those that the user has now. A role gained later never widens a token."""
    held = [right.name for right in Right if user.can(right)]
    if not set(rights) <= set(held):
        raise Forbidden("A token cannot have a right that your role lacks.")
    if not timedelta(0) < life <= LONGEST_TOKEN_LIFE:
        raise Invalid(f"A token lasts at most {LONGEST_TOKEN_LIFE.days} days.")
    token = secrets.token_urlsafe(32)
    issued = events.TokenIssued(
        name=name, rights=tuple(rights or held), read_only=read_only, expires_at=at + life
    )
    Act(user.department, user, at).append(user.sign_in_stream, issued)
    ApiToken.objects.filter(user=user, expires_at__lt=at).delete()
    ApiToken.objects.create(digest=digest(token), user=user, **dict(issued))
    return token, issued.expires_at


@transaction.atomic
def revoke_token(token: ApiToken, *, at: datetime) -> None:
    user = token.user
    Act(user.department, user, at).append(user.sign_in_stream, events.TokenRevoked(name=token.name))
    token.delete()


def live_token(token: str, *, at: datetime) -> ApiToken | None:
    tokens = ApiToken.objects.select_related("user__department")
    found = tokens.filter(digest=digest(token), expires_at__gt=at).first()
    if found is None or not may_sign_in(found.user):
        return None
    found.user.token_rights = found.rights
    return found
