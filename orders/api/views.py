from typing import Any
from uuid import UUID

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from ledger.validation import REASON_LENGTH
from mugshots import people_search
from mugshots.api.serializers import BookingSerializer, OffenderSerializer
from mugshots.core.limits import BOOKING_NUMBER_LENGTH, ORDER_REFERENCE_LENGTH, PERSON_ID_LENGTH
from mugshots.models import Order
from orders import certificates
from orders.operations import actions, expungement
from web.api.base import RecordSerializer, RecordViewSet, Strict, valid


class SubjectSerializer(Strict):
    subject = serializers.UUIDField(required=False, help_text="An offender's id, or a booking's.")
    booking_number = serializers.CharField(required=False, max_length=BOOKING_NUMBER_LENGTH)
    person_id = serializers.CharField(required=False, max_length=PERSON_ID_LENGTH)

    def validate(self, attrs: Any) -> Any:
        if len(attrs.keys() & SubjectSerializer._declared_fields.keys()) != 1:
            raise serializers.ValidationError("Give one of subject, booking_number or person_id.")
        return attrs


class OrderRequestSerializer(SubjectSerializer):
    action = serializers.ChoiceField(actions.ACTIONS)
    reference = serializers.CharField(max_length=ORDER_REFERENCE_LENGTH)
    reason = serializers.CharField(
        max_length=REASON_LENGTH,
        default="",
        help_text="For a hold, or for expunging in spite of one.",
    )
    password = serializers.CharField(trim_whitespace=False, help_text="Your own.")


class OrderSerializer(RecordSerializer):
    by = serializers.CharField(read_only=True, allow_null=True)

    class Meta:
        model = Order
        fields = ("id", "created_at", "kind", "reference", "by", "subject", "bookings", "details")


class OrderViewSet(RecordViewSet):
    """Sealing and expungement. An open case that showed a photo gives 409 `legal_hold`."""

    read_right = write_right = Right.SEAL
    queryset = Order.objects.prefetch_related("by")
    serializer_class = OrderSerializer
    filterset_fields = ("kind", "subject")

    @extend_schema(request=OrderRequestSerializer, responses={201: OrderSerializer})
    def create(self, request: Request) -> Response:
        act, data = self.act, valid(OrderRequestSerializer, request)
        certificates.reauthenticate(request, data["password"])
        if earlier := act.done_before():
            return self.show(earlier, 201)
        terms = {name: data[name] for name in ("action", "reference", "reason")}
        return self.show(actions.carry_out(act, subject=self._subject(data), **terms), 201)

    @extend_schema(request=SubjectSerializer, responses=OpenApiTypes.OBJECT)
    @action(detail=False, methods=["post"])
    def preview(self, request: Request) -> Response:
        """What an expungement would destroy. Changes nothing."""
        found = expungement.preview(
            self.act, subject=self._subject(valid(SubjectSerializer, request))
        )
        log_access(self.act, what=Access.What.READ, subject=found.scope.holder.id)
        return Response(
            {
                "subject": found.scope.subject,
                "bookings": [booking.booking_number for booking in found.scope.bookings],
                "destroyed": found.destroyed,
                "holds": [note.model_dump(exclude={"spans"}) for note in found.holds],
                "mentions": [note.model_dump(exclude={"spans"}) for note in found.mentions],
                "photos_also_filed_elsewhere": [photo.id for photo in found.scope.shared_photos],
            }
        )

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def certificate(self, request: Request, pk: UUID) -> Response:
        order = self.get_object()
        return Response(self.get_serializer(order).data | certificates.certificate(order))

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def disclosed(self, request: Request, pk: UUID) -> Response:
        """The sealed bookings that this order discloses to you, for 24 hours."""
        bookings = certificates.read_disclosed(self.act, self.get_object())
        return Response(
            {
                "offender": OffenderSerializer(bookings[0].offender).data if bookings else None,
                "bookings": BookingSerializer(bookings, many=True).data,
            }
        )

    def _subject(self, data: Any) -> UUID:
        names = {name: data.get(name, "") for name in ("booking_number", "person_id")}
        return data.get("subject") or people_search.subject_named(
            self.act, **names, sealed_too=True
        )
