from typing import Any

from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from accounts import customs
from accounts.models import User
from accounts.operations import tokens
from ledger.refusals import Forbidden
from web.requests import act_of


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        found = self.holder(token.strip())
        if found is None:
            raise AuthenticationFailed("The token is unknown or has expired.")
        return found

    def holder(self, token: str) -> tuple[Any, Any] | None:
        raise NotImplementedError

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class TokenAuthentication(BearerAuthentication):
    def holder(self, token: str) -> tuple[Any, Any] | None:
        found = tokens.live_token(token, at=timezone.now())
        if found is None:
            return None
        customs.activate(found.user.department.customs)
        return found.user, found


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "staffToken"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class HasRight(BasePermission):
    """A view names `read_right` and `write_right`, and may override them in `action_rights`."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if not isinstance(request.user, User):
            return False
        if getattr(request.auth, "read_only", False) and request.method not in SAFE_METHODS:
            raise Forbidden("This token is read-only.")
        usual = view.read_right if request.method in SAFE_METHODS else view.write_right
        act_of(request).require(getattr(view, "action_rights", {}).get(view.action, usual))
        return True
