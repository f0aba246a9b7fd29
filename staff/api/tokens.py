from django.contrib.auth import authenticate
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.models import CODE_LENGTH, PASSWORD_LENGTH, USERNAME_LENGTH, ApiToken, User
from accounts.operations import sign_ins, tokens
from accounts.roles import Right
from ledger.refusals import Invalid
from web.api.access import TokenAuthentication
from web.api.base import Strict, valid


class TokenSerializer(Strict):
    username = serializers.CharField(write_only=True, max_length=USERNAME_LENGTH)
    password = serializers.CharField(
        write_only=True, max_length=PASSWORD_LENGTH, trim_whitespace=False
    )
    code = serializers.CharField(
        write_only=True,
        max_length=CODE_LENGTH,
        default="",
        help_text="From your authenticator app.",
    )
    rights = serializers.ListField(
        child=serializers.ChoiceField([right.name for right in Right]),
        write_only=True,
        default=list,
        help_text="By default, all of your own.",
    )
    read_only = serializers.BooleanField(write_only=True, default=False)  # type: ignore[assignment]
    token = serializers.CharField(read_only=True)
    expires_at = serializers.DateTimeField(read_only=True)


class TokenView(APIView):
    authentication_classes = [TokenAuthentication]
    permission_classes = [AllowAny]
    serializer_class = TokenSerializer

    @extend_schema(responses={201: TokenSerializer}, auth=[])
    def post(self, request: Request) -> Response:
        """Sign in, for a bearer token that lasts twelve hours."""
        data, now = valid(TokenSerializer, request), timezone.now()
        user = authenticate(request, username=data["username"], password=data["password"])
        if not isinstance(user, User):
            raise AuthenticationFailed(sign_ins.REFUSED)
        if sign_ins.needs_second_factor(user) and not (data["code"] and sign_ins.is_enrolled(user)):
            raise AuthenticationFailed(
                "Send `code` from your authenticator app. If you have none, sign in with a "
                "browser, and make a token under “Your API tokens”."
            )
        try:
            sign_ins.admit(user, first="a password", code=data["code"], at=now)
        except Invalid as refusal:
            raise AuthenticationFailed(str(refusal)) from refusal
        token, expires_at = tokens.issue_token(
            user, at=now, rights=data["rights"], read_only=data["read_only"]
        )
        return Response({"token": token, "expires_at": expires_at}, 201)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """End the token that this request carries."""
        if not isinstance(request.auth, ApiToken):
            raise AuthenticationFailed("Send the token that you want to end.")
        tokens.revoke_token(request.auth, at=timezone.now())
        return Response(status=204)
