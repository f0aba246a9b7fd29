"""Staff's API tokens: issued and revoked on the record, and stored only as hashes."""

import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from hashlib import sha256
from uuid import UUID

from django.db import transaction

from accounts import events
from accounts.acts import Act, operation
from accounts.models import ApiToken, User
from accounts.operations.sign_ins import may_sign_in
from accounts.roles import Right
from ledger.refusals import Forbidden, Invalid

TOKEN_LIFE = timedelta(hours=12)
LONGEST_TOKEN_LIFE = timedelta(days=90)


def digest(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return sha256(token.encode()).hexdigest()


def issue_token(
    user: User,
    *,
    at: datetime,
    name: str = "API sign-in",
    rights: Collection[str] = (),
    read_only: bool = False,
    life: timedelta = TOKEN_LIFE,
) -> tuple[str, datetime]:
    token, act = secrets.token_urlsafe(32), Act(user.department, user, at)
    record_token(act, token=token, name=name, rights=rights, read_only=read_only, life=life)
    return token, at + life


@operation(None)
def record_token(
    act: Act, *, token: str, name: str, rights: Collection[str], read_only: bool, life: timedelta
) -> UUID:
    """With no `rights`, those that the user has now. A role gained later never widens a token."""
    user, at = act.user, act.at
    assert user
    held = [right.name for right in Right if user.can(right)]
    if not set(rights) <= set(held):
        raise Forbidden("A token cannot have a right that your role lacks.")
    if not timedelta(0) < life <= LONGEST_TOKEN_LIFE:
        raise Invalid(f"A token lasts at most {LONGEST_TOKEN_LIFE.days} days.")
    issued = events.TokenIssued(
        name=name, rights=tuple(rights or held), read_only=read_only, expires_at=at + life
    )
    act.append(user.sign_in_stream, issued)
    ApiToken.objects.filter(user=user, expires_at__lt=at).delete()
    return ApiToken.objects.create(digest=digest(token), user=user, **dict(issued)).id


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
