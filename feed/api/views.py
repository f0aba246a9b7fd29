from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.acts import Act
from accounts.roles import Right
from feed import drop_folder, queries
from feed.models import Feed
from feed.operations.settings import set_feed
from mugshots.api.imports import ImportSerializer
from web.api.base import Strict, valid
from web.requests import act_of


class FeedSettingsSerializer(Strict):
    on = serializers.BooleanField(required=False)
    late_after_hours = serializers.IntegerField(required=False)
    expected_version = serializers.IntegerField(required=False)


class HeldFileSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="job.id", help_text="Its import, to confirm or discard.")
    arrived_at = serializers.DateTimeField(source="job.created_at")
    name = serializers.CharField()
    problem = serializers.CharField()


class WaitingPhotoSerializer(serializers.Serializer):
    name = serializers.CharField()
    arrived_at = serializers.DateTimeField()


class FeedSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    folder = serializers.CharField()
    on = serializers.BooleanField(source="status.feed.on")
    late_after_hours = serializers.IntegerField(source="status.feed.late_after_hours")
    last_arrival = serializers.DateTimeField(source="status.feed.last_arrival", allow_null=True)
    looked_at = serializers.DateTimeField(source="status.feed.looked_at", allow_null=True)
    late = serializers.BooleanField(source="status.late")
    warnings = serializers.ListField(source="status.warnings", child=serializers.CharField())
    files_held = serializers.IntegerField(source="status.held")
    held = HeldFileSerializer(source="details.held_files", many=True)
    photos_waiting = serializers.IntegerField(source="details.photos_waiting")
    photos = WaitingPhotoSerializer(source="details.photos", many=True)
    latest = ImportSerializer(source="details.latest", many=True)
    with_rejections = ImportSerializer(source="details.with_rejections", many=True)


class FeedViewSet(viewsets.ViewSet):
    """The department's watched folder. Each list holds at most 50."""

    read_right, write_right = Right.EDIT_OFFENDERS, Right.MANAGE_DEPARTMENT
    serializer_class = FeedSerializer

    def retrieve(self, request: Request) -> Response:
        return _state(act_of(request))

    @extend_schema(request=FeedSettingsSerializer)
    def partial_update(self, request: Request) -> Response:
        set_feed(act_of(request), **valid(FeedSettingsSerializer, request))
        return self.retrieve(request)


def _state(act: Act) -> Response:
    state = {
        "version": act.version_of(Feed.id_for(act.department.id)),
        "folder": drop_folder.path_of(act.department),
        "status": queries.status(act.department, act.at),
        "details": queries.details(act),
    }
    return Response(FeedSerializer(state).data)
