from typing import Any
from uuid import UUID

from django.contrib.auth import authenticate
from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import operations, sign_in
from accounts.api.access import TokenAuthentication
from accounts.api.base import (
    RECORD_FIELDS,
    Adding,
    Changing,
    RecordSerializer,
    Strict,
    details_of,
    valid,
)
from accounts.events import Policy, UserDetails
from accounts.models import ApiToken, Department, User
from accounts.queries import unconcealed
from accounts.requests import act_of
from accounts.roles import Right
from ledger.models import Envelope
from ledger.queries import events


class TokenSerializer(Strict):
    username = serializers.CharField(write_only=True)
    password = serializers.CharField(write_only=True, trim_whitespace=False)
    token = serializers.CharField(read_only=True)
    expires_at = serializers.DateTimeField(read_only=True)


class TokenView(APIView):
    authentication_classes = [TokenAuthentication]
    permission_classes = [AllowAny]
    serializer_class = TokenSerializer

    def post(self, request: Request) -> Response:
        """Exchange a username and password for a bearer token."""
        user = authenticate(request, **valid(TokenSerializer, request))
        if user is None:
            raise AuthenticationFailed("The username or password is wrong.")
        token, expires_at = sign_in.issue_token(user, at=timezone.now())
        return Response({"token": token, "expires_at": expires_at}, 201)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """End the token that this request carries."""
        if not isinstance(request.auth, ApiToken):
            raise AuthenticationFailed("Send the token that you want to end.")
        request.auth.delete()
        return Response(status=204)


class DepartmentSerializer(RecordSerializer):
    created_at = None  # type: ignore[assignment]

    class Meta:
        model = Department
        fields = ("id", "version", "expected_version", "slug", *Policy.model_fields)
        read_only_fields = ("slug",)


class DepartmentViewSet(Changing):
    """Your own department, and its settings."""

    read_right, write_right = Right.READ_CATALOGUE, Right.MANAGE_DEPARTMENT
    queryset = Department.objects.all()
    serializer_class = DepartmentSerializer
    pagination_class = None

    def scope(self, records: QuerySet) -> QuerySet:
        return records.filter(id=self.act.department.id)

    def change(self, record: Department, data: Any, expected_version: int) -> UUID:
        policy = details_of(Policy, data, record)
        return operations.change_policy(self.act, policy=policy, expected_version=expected_version)


class UserSerializer(RecordSerializer):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(write_only=True, trim_whitespace=False)

    class Meta:
        model = User
        fields = (*RECORD_FIELDS, *UserDetails.model_fields, "password")


class UserViewSet(Adding, Changing):
    read_right = write_right = Right.MANAGE_DEPARTMENT
    queryset = User.objects.all()
    serializer_class = UserSerializer
    search_fields = ("username", "full_name")
    fixed = ("password",)

    def add(self, data: Any) -> UUID:
        details = details_of(UserDetails, data)
        return operations.add_user(self.act, details=details, password=data["password"])

    def change(self, record: User, data: Any, expected_version: int) -> UUID:
        details = details_of(UserDetails, data, record)
        return operations.change_user(
            self.act, user=record.id, details=details, expected_version=expected_version
        )


class HexField(serializers.CharField):
    def to_representation(self, value: Any) -> str:
        return bytes(value).hex()


class EventSerializer(serializers.ModelSerializer):
    sentence = serializers.CharField()
    payload = serializers.CharField(source="payload.text", allow_null=True)
    hash = HexField()
    previous_hash = HexField()

    class Meta:
        model = Envelope
        exclude = ("chain", "idempotency_key", "request_digest", "payload_digest")


class EventViewSet(mixins.ListModelMixin, viewsets.GenericViewSet):
    """The department's ledger. `payload` is the exact text that was hashed, or null if erased."""

    read_right = write_right = Right.AUDIT
    action_rights: dict[str, Right] = {}
    queryset = Envelope.objects.none()
    serializer_class = EventSerializer
    filterset_fields = ("type", "stream")

    def get_queryset(self) -> QuerySet:
        if getattr(self, "swagger_fake_view", False):
            return super().get_queryset()
        act = act_of(self.request)
        return unconcealed(act, events(act.department.id))
