from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.reverse import reverse

from mugshots.core.limits import MARK_LENGTH
from mugshots.core.marks import KINDS, PLACES
from mugshots.core.photo_kinds import LABELS
from mugshots.core.scale import HIGHEST, LOWEST
from mugshots.events.catalogue import CatalogueEntry
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.history.coding_wording import wording_of
from mugshots.images import MAX_ZOOM
from mugshots.models import Booking, Catalogue, Coding, Feature, Offender, Photo
from mugshots.operations.catalogue_checks import TEXT_LENGTH
from web.api.base import RECORD_FIELDS, ReasonSerializer, RecordSerializer, Strict


class ScaleValues(serializers.DictField):
    child = serializers.IntegerField(min_value=LOWEST, max_value=HIGHEST, allow_null=True)


class Level(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=LOWEST, max_value=HIGHEST, **options)


class Texts(serializers.ListField):
    child = serializers.CharField(max_length=TEXT_LENGTH)


class AnsweredSerializer(Strict):
    feature = serializers.CharField()
    levels = serializers.ListField(child=Level(), allow_empty=False)


class OwnTermSerializer(Strict):
    value = Level()
    language = serializers.ChoiceField(["en", "es"])
    words = Texts(allow_empty=False)
    of = Texts(required=False, help_text="The parts that the words must be said of, if any.")


class FeatureSerializer(Strict, serializers.ModelSerializer):
    """Points, phrases, the usual level, conditions and terms stay as they were if left out."""

    changeable = serializers.BooleanField(default=False)
    salient = serializers.BooleanField(default=False)
    retired = serializers.BooleanField(default=False)
    points = Texts(required=False, help_text="Words for each of the five points, or none.")
    low_phrases = Texts(required=False, help_text="What a photo at 1 shows, for the photo model.")
    high_phrases = Texts(required=False, help_text="What a photo at 5 shows.")
    senseless_when = AnsweredSerializer(many=True, required=False)
    terms = OwnTermSerializer(many=True, required=False)

    class Meta:
        model = Feature
        fields = tuple(CatalogueEntry.model_fields)
        extra_kwargs = {"low": {"required": True}, "high": {"required": True}}

    def to_representation(self, instance: Any) -> Any:
        """A catalogue of the first schema lacks the later fields."""
        return CatalogueEntry(**instance).model_dump(mode="json")


class CatalogueSerializer(RecordSerializer):
    version = serializers.IntegerField(source="number", read_only=True)
    features = FeatureSerializer(many=True, allow_empty=False)

    class Meta:
        model = Catalogue
        fields = (*RECORD_FIELDS, "features")


class OffenderSerializer(RecordSerializer):
    class Meta:
        model = Offender
        fields = (*RECORD_FIELDS, *OffenderDetails.model_fields, "merged_into")


class MarkSerializer(Strict):
    kind = serializers.ChoiceField(KINDS)
    place = serializers.ChoiceField(PLACES, allow_blank=True, default="")
    description = serializers.CharField(max_length=MARK_LENGTH, allow_blank=True, default="")


class BookingSerializer(RecordSerializer):
    offender = serializers.UUIDField(source="offender_id")
    marks = MarkSerializer(many=True, required=False)
    age_unknown = serializers.BooleanField(read_only=True)

    class Meta:
        model = Booking
        fields = (
            *RECORD_FIELDS,
            "offender",
            *BookingDetails.model_fields,
            "flags",
            "age_unknown",
            "retained_until",
        )


class PhotoSerializer(RecordSerializer):
    booking = serializers.UUIDField(source="booking_id")
    file = serializers.FileField(write_only=True)
    kind = serializers.ChoiceField(
        list(LABELS.items()),
        required=False,
        help_text="Only a face is searched. If left out of an upload, the file's name decides.",
    )
    image = serializers.SerializerMethodField()

    class Meta:
        model = Photo
        read_only_fields = ("original_sha256", "shown_sha256", "withdrawn", "framing")
        fields = (*RECORD_FIELDS, "booking", "file", "kind", "taken_on", "image", *read_only_fields)

    @extend_schema_field(serializers.URLField)
    def get_image(self, photo: Photo) -> str:
        return reverse("api-photo-image", args=[photo.id], request=self.context["request"])


class FramingSerializer(Strict):
    turns = serializers.IntegerField(required=False, help_text="Quarter turns clockwise.")
    zoom = serializers.FloatField(required=False, min_value=1, max_value=MAX_ZOOM)
    across = serializers.FloatField(required=False, min_value=0, max_value=1)
    down = serializers.FloatField(required=False, min_value=0, max_value=1)


class PhotoMoveSerializer(Strict):
    booking = serializers.UUIDField()


class MergeSerializer(Strict):
    into = serializers.UUIDField()


class RetentionSerializer(ReasonSerializer):
    years = serializers.IntegerField()


class CodingSerializer(RecordSerializer):
    photo = serializers.UUIDField(source="photo_id")
    rater = serializers.CharField(read_only=True, allow_null=True)
    values = ScaleValues(help_text='By feature key. Null is "not visible".')
    wording = serializers.SerializerMethodField(
        help_text="By key, each feature as its rater saw it. Null in a list."
    )

    class Meta:
        model = Coding
        read_only_fields = ("withdrawn",)
        fields = (*RECORD_FIELDS, "photo", "rater", "values", "wording", "withdrawn")

    def get_wording(self, coding: Coding) -> dict[str, dict[str, str]] | None:
        if self.parent:
            return None
        return {
            key: feature.model_dump(include={"label", "low", "high"})
            for key, feature in wording_of(coding).items()
        }
