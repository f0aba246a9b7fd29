from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from mugshots import queries
from mugshots.models import Duplicate
from mugshots.operations import merges
from web.api.base import RecordSerializer, RecordViewSet


class DuplicateSerializer(RecordSerializer):
    state = serializers.CharField(read_only=True, help_text="open, merged or dismissed")

    class Meta:
        model = Duplicate
        fields = ("id", "created_at", "first", "second", "why", "state")


class DuplicateViewSet(RecordViewSet):
    """Pairs of offenders who may be one person."""

    read_right = write_right = Right.EDIT_OFFENDERS
    queryset = Duplicate.objects.all()
    serializer_class = DuplicateSerializer
    filterset_fields = ("why", "dismissed")

    def scope(self, records: QuerySet) -> QuerySet:
        return queries.unsealed_pairs(super().scope(records))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, pk: UUID) -> Response:
        merges.merge_pair(self.act, duplicate=pk)
        return self.show(pk)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def dismiss(self, request: Request, pk: UUID) -> Response:
        return self.show(merges.dismiss(self.act, duplicate=pk))
