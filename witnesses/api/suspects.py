from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from mugshots.api.serializers import FramingSerializer, ScaleValues
from mugshots.api.views import JPEG
from mugshots.events.photos import Framing
from mugshots.images import read_image, uncropped
from mugshots.queries import removals
from mugshots.views import image_response, jpeg_response
from web.api.base import CreateViewSet, ReasonSerializer, Strict, by_id
from web.api.parsing import BoundedJSONParser
from witnesses.api.base import RECORD, CaseworkViewSet, PerpetratorNumber, Unversioned, post_action
from witnesses.limits import SHORT_TEXT
from witnesses.models import Suspect
from witnesses.operations import suspect_photos, suspects
from witnesses.queries.nearest_photos import portrait_of


class SuspectSerializer(Unversioned):
    case = serializers.UUIDField(source="case_id")
    perpetrator = PerpetratorNumber(required=False, help_text="Needed if the case has several.")
    offender = serializers.UUIDField(required=False, allow_null=True)
    name = serializers.CharField(
        required=False, max_length=SHORT_TEXT, help_text="If never booked."
    )
    file = serializers.FileField(
        write_only=True, required=False, help_text="Their photo, for this case alone."
    )

    class Meta:
        model = Suspect
        read_only_fields = ("looks", "cleared", "framing")
        fields = (
            *RECORD,
            "case",
            "perpetrator",
            "grounds",
            "offender",
            "name",
            "sex",
            "file",
            *read_only_fields,
        )

    def to_representation(self, instance: Suspect) -> dict[str, Any]:
        row = super().to_representation(instance)
        gone = removals(instance.department_id, [instance.person])
        return row | {"offender": None, "looks": {}} if gone else row


class LooksSerializer(Strict):
    looks = ScaleValues()


class ReplacementSerializer(ReasonSerializer):
    file = serializers.FileField()


class SuspectViewSet(CaseworkViewSet, CreateViewSet):
    queryset = Suspect.objects.prefetch_related("perpetrator")
    serializer_class = SuspectSerializer
    filterset_class = by_id(Suspect, "case")
    parser_classes = [BoundedJSONParser, MultiPartParser]

    def add(self, data: Any) -> UUID:
        image = read_image(data.pop("file")) if "file" in data else None
        return suspects.name_suspect(self.act, case=data.pop("case_id"), image=image, **data)

    @extend_schema(responses=JPEG)
    @action(detail=True)
    def image(self, request: Request, pk: UUID) -> HttpResponse:
        return image_response(self.act.department.id, portrait_of(self.get_object()))

    @post_action(LooksSerializer)
    def rate(self, pk: UUID, data: Any) -> UUID:
        """Rate a photo that has no coding, so that fillers can resemble it."""
        return suspects.rate_suspect(self.act, suspect=pk, **data)

    @post_action(ReasonSerializer)
    def clear(self, pk: UUID, data: Any) -> UUID:
        return suspects.clear_suspect(self.act, suspect=pk, **data)

    @extend_schema(responses=JPEG)
    @action(detail=True)
    def uncropped(self, request: Request, pk: UUID) -> HttpResponse:
        """The whole of a never-booked suspect's photo, for choosing a framing."""
        return jpeg_response(lambda: uncropped(suspect_photos.original_of(self.act, pk)))

    @post_action(FramingSerializer)
    def reframe(self, pk: UUID, data: Any) -> UUID:
        """Rotate or crop a never-booked suspect's photo."""
        return suspect_photos.reframe_photo(self.act, suspect=pk, framing=Framing(**data))

    @post_action(ReplacementSerializer)
    def replace(self, pk: UUID, data: Any) -> UUID:
        """Give a never-booked suspect another photo. Ratings of the earlier one go."""
        image = read_image(data.pop("file"))
        return suspect_photos.replace_photo(self.act, suspect=pk, image=image, **data)
