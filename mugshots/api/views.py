from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from django_filters.rest_framework import CharFilter, DjangoFilterBackend, FilterSet, UUIDFilter
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework.decorators import action
from rest_framework.filters import SearchFilter
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.acts import Act
from accounts.roles import Right
from ledger.models import Envelope
from ledger.refusals import Invalid
from mugshots import people_search, queries
from mugshots.api import serializers
from mugshots.core import keys
from mugshots.events.photos import Framing
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.models import Booking, Coding, Offender, Photo
from mugshots.operations import codings, merges, offenders, photos
from mugshots.queries import without_sealed
from mugshots.views import image_response
from web.api.base import CreateViewSet, ReasonSerializer, UpdateViewSet, by_id, details_of, valid
from web.api.parsing import BoundedJSONParser

JPEG = {(200, "image/jpeg"): OpenApiTypes.BINARY}


class PeopleSearch(SearchFilter):
    search_description = (
        "A name or its start, or anything else that `people/?q=` takes. If more than "
        f"{people_search.MOST} names match, not all are listed, and the reply has the header "
        "`Search-Incomplete: true`."
    )

    def filter_queryset(self, request: Request, queryset: Any, view: Any) -> Any:
        if not self.get_search_terms(request):
            return queryset
        text = request.GET[self.search_param].strip()[:255]
        found = people_search.matches(view.act.department.id, text)
        if found.incomplete:
            view.headers["Search-Incomplete"] = "true"
        return found.offenders(queryset)


class KeyFilter(CharFilter):
    """An identifier, whatever its case or leading zeros."""

    def filter(self, records: QuerySet, text: str) -> QuerySet:
        return super().filter(records, text and keys.identifier(text))


class OffenderFilters(FilterSet):
    person_id = KeyFilter("id_key")

    class Meta:
        model = Offender
        fields = ("person_id", "sex")


class BookingFilters(FilterSet):
    offender = UUIDFilter("offender_id")
    booking_number = KeyFilter("number_key")

    class Meta:
        model = Booking
        fields = ("offender", "booking_number", "booked_on")


class FiledViewSet(CreateViewSet, UpdateViewSet):
    read_right, write_right = Right.READ_OFFENDERS, Right.EDIT_OFFENDERS

    def readable(self, act: Act, events: QuerySet[Envelope]) -> QuerySet[Envelope]:
        return without_sealed(events)

    def streams(self, record: Any) -> Collection[UUID]:
        return queries.streams_under(record)


class OffenderViewSet(FiledViewSet):
    queryset = Offender.objects.all()
    serializer_class = serializers.OffenderSerializer
    filterset_class = OffenderFilters
    filter_backends = (DjangoFilterBackend, PeopleSearch)
    lists_people = True

    @extend_schema(request=serializers.MergeSerializer)
    @action(detail=True, methods=["post"])
    def merge(self, request: Request, pk: UUID) -> Response:
        merges.merge(self.act, offender=pk, **valid(serializers.MergeSerializer, request))
        return self.show(pk)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="undo-merge")
    def undo_merge(self, request: Request, pk: UUID) -> Response:
        return self.show(merges.undo_merge(self.act, offender=pk))

    def person_in(self, record: Offender) -> UUID:
        return record.id

    def add(self, data: Any) -> UUID:
        return offenders.register_offender(self.act, details=details_of(OffenderDetails, data))

    def change(self, record: Offender, data: Any, expected_version: int) -> UUID:
        details = details_of(OffenderDetails, data, record)
        return offenders.correct_offender(
            self.act, offender=record.id, details=details, expected_version=expected_version
        )


@extend_schema_view(
    list=extend_schema(
        parameters=[OpenApiParameter("review", enum=["flagged", "age", "retention"])]
    )
)
class BookingViewSet(FiledViewSet):
    queryset = Booking.objects.all()
    serializer_class = serializers.BookingSerializer
    filterset_class = BookingFilters
    fixed = ("offender_id",)
    lists_people = True

    def scope(self, records: QuerySet) -> QuerySet:
        records = super().scope(records)
        if review := self.request.GET.get("review"):
            reviews = queries.reviews(self.act.department, self.act.today)
            if review not in reviews:
                raise Invalid(f"Choose from: {', '.join(reviews)}.", field="review")
            return records.filter(reviews[review])
        return records

    @extend_schema(request=serializers.RetentionSerializer)
    @action(detail=True, methods=["post"])
    def retain(self, request: Request, pk: UUID) -> Response:
        """Keep it after a retention review."""
        data = valid(serializers.RetentionSerializer, request)
        return self.show(offenders.retain_booking(self.act, booking=pk, **data))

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
    filterset_class = by_id(Photo, "booking", also=("withdrawn", "kind"))
    fixed = ("booking_id", "file")

    def add(self, data: Any) -> UUID:
        given = {name: data.get(name) for name in ("file", "taken_on", "kind")}
        return photos.upload_photo(self.act, booking=data["booking_id"], **given)

    def change(self, record: Photo, data: Any, expected_version: int) -> UUID:
        return photos.correct_photo(
            self.act,
            photo=record.id,
            taken_on=data.get("taken_on", record.taken_on),
            kind=data.get("kind", record.kind),
            expected_version=expected_version,
        )

    @extend_schema(request=serializers.FramingSerializer)
    @action(detail=True, methods=["post"])
    def reframe(self, request: Request, pk: UUID) -> Response:
        """Rotate and crop, always from the original."""
        framing = Framing(**valid(serializers.FramingSerializer, request))
        return self.show(photos.reframe_photo(self.act, photo=pk, framing=framing))

    @extend_schema(request=serializers.PhotoMoveSerializer)
    @action(detail=True, methods=["post"])
    def move(self, request: Request, pk: UUID) -> Response:
        data = valid(serializers.PhotoMoveSerializer, request)
        return self.show(photos.move_photo(self.act, photo=pk, **data))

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


class CodingViewSet(CreateViewSet, UpdateViewSet):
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
