"""Why sign-ins failed. Whoever failed is told little, so that a stranger learns nothing."""

import logging
from datetime import datetime

from accounts.models import User
from accounts.sign_on.models import FailedSignIn

log = logging.getLogger("mugbook.sign_in")
# For each account, and for those that reached none, so that no flood pushes out another's.
KEPT = 100


def log_failure(user: User | None, reason: str, *, at: datetime) -> None:
    """`reason` is in Mugbook's words. What was typed may be a password, and is never logged."""
    fields = {"reason": reason, "user": user.id if user else None}
    log.warning("A sign-in failed", extra={"fields": fields})
    FailedSignIn.objects.create(at=at, user=user, reason=reason)
    oldest = FailedSignIn.objects.filter(user=user).order_by("-id")[KEPT:]
    FailedSignIn.objects.filter(id__in=oldest).delete()
