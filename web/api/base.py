"""View sets that read one department's rows and write through operations."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import Any, ClassVar, TypeVar
from uuid import UUID

from django.db.models import Model, OuterRef, QuerySet, Subquery
from django_filters.rest_framework import FilterSet, UUIDFilter
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.acts import Act
from accounts.roles import Right
from ledger.models import Envelope
from ledger.refusals import OutOfSight
from ledger.registry import Value
from ledger.validation import REASON_LENGTH
from web.api.parsing import check_text
from web.records import RecordMixin
from web.requests import act_of

V = TypeVar("V", bound=Value)


class Strict(serializers.Serializer):
    """A misspelt field is an error. Ignoring it would silently lose what was sent."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := set(data) - set(self.fields)):
            raise serializers.ValidationError({name: ["Unknown field."] for name in unknown})
        return super().to_internal_value(data)


class RecordSerializer(Strict, serializers.ModelSerializer):
    id = serializers.UUIDField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)
    version = serializers.IntegerField(read_only=True)
    expected_version = serializers.IntegerField(
        write_only=True, required=False, help_text="Refuse the change unless at this version."
    )

    def get_validators(self) -> list[Any]:
        """Operations check uniqueness, within the department."""
        return []


RECORD_FIELDS = ("id", "version", "expected_version", "created_at")


class ReasonSerializer(Strict):
    reason = serializers.CharField(max_length=REASON_LENGTH)


class HappeningSerializer(serializers.Serializer):
    position = serializers.IntegerField()
    at = serializers.DateTimeField()
    who = serializers.CharField()
    type = serializers.CharField()
    sentence = serializers.CharField()


def valid(kind: type[serializers.BaseSerializer], request: Request, **options: Any) -> Any:
    check_text(request.data)
    serializer = kind(data=request.data, **options)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def details_of(kind: type[V], data: Mapping[str, Any], current: Any = None) -> V:
    """From a request's data, with what it leaves out taken from the current record."""
    kept = {name: getattr(current, name) for name in kind.model_fields} if current else {}
    return kind(**kept | {name: data[name] for name in kind.model_fields if name in data})


def by_id(model: type[Model], *relations: str, also: Collection[str] = ()) -> type[FilterSet]:
    """Filters on plain ids. The stock ones would reveal which ids exist in other departments."""
    meta = type("Meta", (), {"model": model, "fields": tuple(also)})
    filters = {name: UUIDFilter(field_name=f"{name}_id") for name in relations}
    return type(f"{model.__name__}Filters", (FilterSet,), {"Meta": meta, **filters})


class RecordViewSet(RecordMixin, viewsets.ReadOnlyModelViewSet):
    read_right: ClassVar[Right]
    write_right: ClassVar[Right]
    action_rights: ClassVar[Mapping[str, Right]] = {}
    lookup_value_converter = "uuid"

    @cached_property
    def act(self) -> Act:
        return act_of(self.request)

    def get_queryset(self) -> QuerySet:
        records = super().get_queryset()
        if getattr(self, "swagger_fake_view", False):
            return records.none()
        events = Envelope.objects.filter(stream=OuterRef("id"), chain=self.act.department.id)
        latest = Subquery(events.order_by("-version").values("version")[:1])
        return self.scope(records).annotate(version=latest)

    def scope(self, records: QuerySet) -> QuerySet:
        return records.filter(department=self.act.department)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """The record comes first, so that a stranger learns nothing from a validation error."""
        super().initial(request, *args, **kwargs)
        if self.detail:
            self._record = super().get_object()
            if request.method == "GET":
                self.log_reading(request, self._record)

    def get_object(self) -> Any:
        return self._record

    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        self.log_listing(request)
        return super().list(request, *args, **kwargs)

    def show(self, id: UUID, status: int = 200) -> Response:
        record = self.get_queryset().filter(id=id).first()
        if record is None:
            raise OutOfSight
        return Response(self.get_serializer(record).data, status)

    @extend_schema(responses=HappeningSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def history(self, request: Request, pk: UUID) -> Response:
        """What happened to this record, in sentences, oldest first."""
        events = self.events_of(self.act, self.get_object())
        return Response(HappeningSerializer(self.history_entries(self.act, events), many=True).data)


class CreateViewSet(RecordViewSet):
    def add(self, data: Any) -> UUID:
        raise NotImplementedError

    def create(self, request: Request) -> Response:
        return self.show(self.add(valid(self.get_serializer_class(), request)), 201)


class UpdateViewSet(RecordViewSet):
    # What only the creating request may set.
    fixed: ClassVar[Collection[str]] = ()

    def change(self, record: Any, data: Any, expected_version: int) -> UUID:
        raise NotImplementedError

    def partial_update(self, request: Request, pk: UUID) -> Response:
        record = self.get_object()
        data = valid(self.get_serializer_class(), request, partial=True)
        for name in self.fixed:
            if name in data and data[name] != getattr(record, name, None):
                raise serializers.ValidationError(
                    {name.removesuffix("_id"): ["This cannot be changed here."]}
                )
        # Fields left out keep the values just read, so those must still be current.
        return self.show(self.change(record, data, data.get("expected_version", record.version)))
