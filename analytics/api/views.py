from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from analytics.models import NightlyRun
from analytics.operations import nightly
from web.api.base import RecordViewSet


class RunSerializer(serializers.ModelSerializer):
    class Meta:
        model = NightlyRun
        fields = ("id", "night", "status", "created_at", "finished_at", "summary")


class RunDetailSerializer(serializers.ModelSerializer):
    """Features in `report` and `selection` are named by their index in `feature_keys`."""

    class Meta:
        model = NightlyRun
        exclude = ("department", "position", "census")


class NightlyRunViewSet(RecordViewSet):
    read_right, write_right = Right.ANALYSE, Right.TUNE
    queryset = NightlyRun.objects.all()

    def scope(self, records: QuerySet) -> QuerySet:
        return super().scope(records).defer("report", "selection", "feature_keys")

    def get_serializer_class(self) -> type[serializers.BaseSerializer]:
        return RunSerializer if self.action == "list" else RunDetailSerializer

    @extend_schema(request=None, responses={202: None})
    def create(self, request: Request) -> Response:
        """Queue a run now."""
        nightly.request_run(self.act)
        return Response(status=202)
