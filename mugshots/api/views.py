from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import Adding, Changing, ReasonSerializer, by_id, details_of, valid
from accounts.api.parsing import BoundedJSONParser
from accounts.roles import Right
from mugshots import queries
from mugshots.api import serializers
from mugshots.events import BookingDetails, CatalogueEntry, OffenderDetails
from mugshots.images import read_image
from mugshots.models import Booking, Catalogue, Coding, Offender, Photo
from mugshots.operations import catalogue, codings, offenders, photos
from mugshots.views import image_response

JPEG = {(200, "image/jpeg"): OpenApiTypes.BINARY}


class CatalogueViewSet(Adding):
    """Versions of the catalogue, newest first. Posting adds or rewords the features given."""

    read_right, write_right = Right.READ_CATALOGUE, Right.MANAGE_DEPARTMENT
    queryset = Catalogue.objects.all()
    serializer_class = serializers.CatalogueSerializer

    def streams(self, record: Catalogue) -> Collection[UUID]:
        return [queries.catalogue_stream(record.department_id)]

    def add(self, data: Any) -> UUID:
        features = [CatalogueEntry(**feature) for feature in data["features"]]
        version = data.get("expected_version")
        catalogue.publish_features(self.act, features=features, expected_version=version)
        return queries.current_catalogue(self.act.department.id).id


class FiledViewSet(Adding, Changing):
    read_right, write_right = Right.READ_OFFENDERS, Right.EDIT_OFFENDERS

    def streams(self, record: Any) -> Collection[UUID]:
        return queries.streams_under(record)


class OffenderViewSet(FiledViewSet):
    queryset = Offender.objects.all()
    serializer_class = serializers.OffenderSerializer
    filterset_fields = ("person_id", "sex")
    search_fields = ("^surname", "^given_names")
    lists_people = True

    def person_in(self, record: Offender) -> UUID:
        return record.id

    def add(self, data: Any) -> UUID:
        return offenders.register_offender(self.act, details=details_of(OffenderDetails, data))

    def change(self, record: Offender, data: Any, expected_version: int) -> UUID:
        details = details_of(OffenderDetails, data, record)
        return offenders.correct_offender(
            self.act, offender=record.id, details=details, expected_version=expected_version
        )


class BookingViewSet(FiledViewSet):
    queryset = Booking.objects.all()
    serializer_class = serializers.BookingSerializer
    filterset_class = by_id(Booking, "offender", also=("booking_number", "booked_on"))
    fixed = ("offender_id",)
    lists_people = True

    def person_in(self, record: Booking) -> UUID:
        return record.offender_id

    def add(self, data: Any) -> UUID:
        details = details_of(BookingDetails, data)
        return offenders.record_booking(self.act, offender=data["offender_id"], details=details)

    def change(self, record: Booking, data: Any, expected_version: int) -> UUID:
        details = details_of(BookingDetails, data, record)
        return offenders.correct_booking(
            self.act, booking=record.id, details=details, expected_version=expected_version
        )


class PhotoViewSet(FiledViewSet):
    """Upload as multipart form data."""

    read_right = Right.SEE_PHOTOS
    queryset = Photo.objects.all()
    serializer_class = serializers.PhotoSerializer
    parser_classes = (MultiPartParser, BoundedJSONParser)
    filterset_class = by_id(Photo, "booking", also=("withdrawn",))
    fixed = ("booking_id", "file")

    def add(self, data: Any) -> UUID:
        image, taken_on = read_image(data["file"]), data.get("taken_on")
        return photos.add_photo(
            self.act, booking=data["booking_id"], image=image, taken_on=taken_on
        )

    def change(self, record: Photo, data: Any, expected_version: int) -> UUID:
        taken_on = data.get("taken_on", record.taken_on)
        return photos.redate_photo(
            self.act, photo=record.id, taken_on=taken_on, expected_version=expected_version
        )

    @extend_schema(responses=JPEG)
    @action(detail=True)
    def image(self, request: Request, pk: UUID) -> HttpResponse:
        return image_response(self.act.department.id, self.get_object().shown_sha256)

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, pk: UUID) -> Response:
        data = valid(ReasonSerializer, request)
        return self.show(photos.withdraw_photo(self.act, photo=self.get_object().id, **data))

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def reinstate(self, request: Request, pk: UUID) -> Response:
        data = valid(ReasonSerializer, request)
        return self.show(photos.reinstate_photo(self.act, photo=self.get_object().id, **data))


class CodingViewSet(Adding, Changing):
    """A coder sees only their own codings."""

    read_right = write_right = Right.CODE
    queryset = Coding.objects.prefetch_related("rater", "catalogue")
    serializer_class = serializers.CodingSerializer
    filterset_class = by_id(Coding, "photo", also=("withdrawn",))
    fixed = ("photo_id",)

    def scope(self, records: QuerySet) -> QuerySet:
        return queries.codings_open_to(self.act, super().scope(records))

    def add(self, data: Any) -> UUID:
        return codings.record_coding(self.act, photo=data["photo_id"], values=data["values"])

    def change(self, record: Coding, data: Any, expected_version: int) -> UUID:
        values = data.get("values", {})
        return codings.correct_coding(
            self.act, coding=record.id, values=values, expected_version=expected_version
        )

    @extend_schema(request=ReasonSerializer)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, pk: UUID) -> Response:
        data = valid(ReasonSerializer, request)
        return self.show(codings.withdraw_coding(self.act, coding=self.get_object().id, **data))
