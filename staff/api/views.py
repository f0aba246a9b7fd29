from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import operations
from accounts.events import CustomsChoice, Policy, UserDetails
from accounts.models import USERNAME_LENGTH, Access, Department, User
from accounts.operations import sign_ins
from accounts.operations.settings import change_settings
from accounts.roles import Right
from ledger.models import Envelope
from ledger.queries import events
from staff.queries import audit_log
from web.api.base import (
    RECORD_FIELDS,
    CreateViewSet,
    RecordSerializer,
    RecordViewSet,
    UpdateViewSet,
    details_of,
)
from web.requests import act_of


class DepartmentSerializer(RecordSerializer):
    created_at = None  # type: ignore[assignment]

    class Meta:
        model = Department
        fields = (
            *("id", "version", "expected_version", "slug"),
            *Policy.model_fields,
            *CustomsChoice.model_fields,
        )
        read_only_fields = ("slug",)


class DepartmentViewSet(UpdateViewSet):
    """Your own department, and its settings."""

    read_right, write_right = Right.READ_CATALOGUE, Right.MANAGE_DEPARTMENT
    queryset = Department.objects.all()
    serializer_class = DepartmentSerializer
    pagination_class = None

    def scope(self, records: QuerySet) -> QuerySet:
        return records.filter(id=self.act.department.id)

    def change(self, record: Department, data: Any, expected_version: int) -> UUID:
        return change_settings(
            self.act,
            policy=details_of(Policy, data, record),
            customs=details_of(CustomsChoice, data, record),
            expected_version=expected_version,
        )


class UserSerializer(RecordSerializer):
    username = serializers.CharField(max_length=USERNAME_LENGTH)
    password = serializers.CharField(write_only=True, trim_whitespace=False)

    class Meta:
        model = User
        fields = (*RECORD_FIELDS, *UserDetails.model_fields, "password", "locked")
        read_only_fields = ("locked",)


class UserViewSet(CreateViewSet, UpdateViewSet):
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

    def streams(self, record: User) -> list[UUID]:
        return [record.id, record.sign_in_stream]

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def unlock(self, request: Request, pk: UUID) -> Response:
        return self.show(sign_ins.unlock(self.act, user=pk))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="reset-second-factor")
    def reset_second_factor(self, request: Request, pk: UUID) -> Response:
        return self.show(sign_ins.reset_second_factor(self.act, user=pk))


class AccessSerializer(serializers.ModelSerializer):
    user = serializers.CharField(allow_null=True)

    class Meta:
        model = Access
        fields = ("id", "created_at", "user", "what", "subject", "case", "note")


class AccessViewSet(RecordViewSet):
    """Who read, searched or exported what, and for which case."""

    read_right = write_right = Right.AUDIT
    queryset = Access.objects.prefetch_related("user")
    serializer_class = AccessSerializer
    filterset_fields = ("subject", "case", "what")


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
    queryset = Envelope.objects.none()
    serializer_class = EventSerializer
    filterset_fields = ("type", "stream")

    def get_queryset(self) -> QuerySet:
        if getattr(self, "swagger_fake_view", False):
            return super().get_queryset()
        act = act_of(self.request)
        return audit_log(act, events(act.department.id))
