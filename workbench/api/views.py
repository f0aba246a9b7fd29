from dataclasses import asdict
from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from ledger.refusals import Forbidden
from mugshots import queries
from mugshots.api.serializers import FeatureSerializer, ScaleValues
from web.api.base import Strict, valid
from web.requests import act_of
from workbench import operations, progress


class PassSerializer(Strict):
    quick = serializers.BooleanField(default=True, help_text="Only the salient and selected ones.")


class TaskPhotoSerializer(Strict):
    photo = serializers.UUIDField()


class ValuesSerializer(TaskPhotoSerializer):
    values = ScaleValues(help_text='By feature key. Null is "not visible".')
    seconds = serializers.IntegerField(default=0, min_value=0, max_value=86_400)


class DraftSerializer(ValuesSerializer):
    features = serializers.ListField(
        child=serializers.CharField(trim_whitespace=False),
        default=list,
        help_text="The task's keys. With them, the values add to the draft, "
        "and a task that has lapsed is taken again.",
    )


class FinishSerializer(ValuesSerializer):
    catalogue = serializers.IntegerField(
        required=False, help_text="The Catalogue-Version header that came with the task."
    )


class TaskSerializer(ValuesSerializer):
    image = serializers.CharField()
    features = FeatureSerializer(many=True)


class CodedSerializer(serializers.Serializer):
    coding = serializers.UUIDField()


class CoderSerializer(serializers.Serializer):
    name = serializers.CharField()
    codings = serializers.IntegerField()
    seconds_a_feature = serializers.FloatField(allow_null=True)
    photos_compared = serializers.IntegerField()
    same = serializers.FloatField(allow_null=True)
    within_one = serializers.FloatField(allow_null=True)


class CodingProgressSerializer(serializers.Serializer):
    gallery = serializers.DictField(child=serializers.IntegerField())
    coders = CoderSerializer(many=True)


class WorkbenchViewSet(viewsets.ViewSet):
    """A task never says whether the photo has been coded before."""

    read_right = write_right = Right.CODE

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """A page left open must not file its coder's work under whoever signs in next."""
        super().initial(request, *args, **kwargs)
        if request.headers.get("X-Coder") not in (None, str(request.user.pk)):
            raise Forbidden("Someone else is signed in now.")

    @extend_schema(request=PassSerializer, responses=TaskSerializer(many=True))
    @action(detail=False, methods=["post"])
    def tasks(self, request: Request) -> Response:
        """Your unfinished tasks, topped up to two from the queue."""
        act = act_of(request)
        claims = operations.take_tasks(act, **valid(PassSerializer, request))
        catalogue = queries.current_catalogue(act.department.id)
        return Response(
            [
                {
                    "photo": claim.photo_id,
                    "image": reverse("api-photo-image", args=[claim.photo_id]),
                    "features": [catalogue.entries[key].model_dump() for key in claim.features],
                    "values": {k: v for k, v in claim.draft.items() if k in claim.features},
                    "seconds": claim.seconds,
                }
                for claim in claims
            ],
            headers={"Catalogue-Version": str(catalogue.number)},
        )

    @extend_schema(request=DraftSerializer, responses={204: None})
    @action(detail=False, methods=["post"])
    def draft(self, request: Request) -> Response:
        operations.save_draft(act_of(request), **valid(DraftSerializer, request))
        return Response(status=204)

    @extend_schema(request=FinishSerializer, responses=CodedSerializer)
    @action(detail=False, methods=["post"])
    def finish(self, request: Request) -> Response:
        coding = operations.finish(act_of(request), **valid(FinishSerializer, request))
        return Response({"coding": coding})

    @extend_schema(request=TaskPhotoSerializer, responses={204: None})
    @action(detail=False, methods=["post"])
    def skip(self, request: Request) -> Response:
        operations.pass_over(act_of(request), **valid(TaskPhotoSerializer, request))
        return Response(status=204)

    @extend_schema(responses=CodingProgressSerializer)
    @action(detail=False)
    def progress(self, request: Request) -> Response:
        return Response(asdict(progress.report(act_of(request))))
