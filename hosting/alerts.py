from typing import Any

from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from accounts.models import User
from accounts.roles import Right
from analytics.queries import failed_run
from feed import queries as feed
from ledger import checkpoints
from mugshots import damage_notes


def alerts(request: HttpRequest) -> dict[str, Any]:
    """What administrators and analysts must hear of on whichever page they open."""
    user = getattr(request, "user", None)
    if isinstance(user, User) and user.can(Right.TUNE):
        verdict = checkpoints.last_verdict()
        return {
            "failed_run": SimpleLazyObject(lambda: failed_run(user.department)),
            "ledger_broken": verdict and not verdict.ok,
            "files_damaged": damage_notes.any_noted(user.department_id),
            "feed_warnings": SimpleLazyObject(lambda: _feed_warnings(user)),
        }
    return {}


def _feed_warnings(user: User) -> list[str]:
    if not user.can(Right.MANAGE_DEPARTMENT):
        return []
    return feed.status(user.department, timezone.now()).warnings
