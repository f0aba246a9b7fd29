"""Django's authentication backend: the password, and who a signed-in browser is."""

from typing import Any

from django.contrib.auth.backends import BaseBackend
from django.contrib.auth.hashers import make_password
from django.utils import timezone

from accounts.models import User
from accounts.operations.failures import log_failure
from accounts.operations.sign_ins import may_sign_in, record_failure, turned_away


class StaffBackend(BaseBackend):
    def authenticate(
        self, request: Any, username: str = "", password: str = "", **_: Any
    ) -> User | None:
        """The first factor alone. Every wrong password counts towards the lockout."""
        user = User.objects.select_related("department").filter(username__iexact=username).first()
        if user is None:
            # As slow as for a real account. The name is not logged: it may be a password.
            make_password(password)
            log_failure(None, "No account has the username that was typed.", at=timezone.now())
            return None
        if not user.check_password(password):
            record_failure(user, wrong="password", at=timezone.now())
            return None
        return None if turned_away(user, at=timezone.now()) else user

    def get_user(self, user_id: Any) -> User | None:
        user = User.objects.select_related("department").filter(id=user_id).first()
        return user if user and may_sign_in(user) else None
