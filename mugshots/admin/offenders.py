import re
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from accounts.acts import Act
from accounts.admin.base import LedgerAdmin, LedgerForm, link_to, url_of
from accounts.roles import Right
from mugshots import queries
from mugshots.admin import thumbnails
from mugshots.events import BookingDetails, OffenderDetails
from mugshots.models import Booking, Offender, Photo
from mugshots.operations import offenders


@admin.register(Offender)
class OffenderAdmin(LedgerAdmin):
    view_right = Right.READ_OFFENDERS
    add_right = change_right = Right.EDIT_OFFENDERS
    lists_people = True
    list_display = ("latest_photo", "full_name", "person_id", "birth_date", "sex")
    list_display_links = ("latest_photo", "full_name")
    list_filter = ("sex",)
    search_fields = ("^surname", "^given_names", "=person_id")
    search_help_text = "The start of a name, or a person ID."
    readonly_fields = ("photos", "booking_list")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [*(self.readonly_fields if obj else ()), *OffenderDetails.model_fields]

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return super().scope(act, records).prefetch_related("bookings__photos")

    def streams(self, record: Offender) -> Sequence[UUID]:
        return queries.streams_under(record)

    def person_in(self, record: Offender) -> UUID:
        return record.id

    @admin.display(description="Name", ordering="surname")
    def full_name(self, offender: Offender) -> str:
        return offender.name

    @admin.display(description="Photo")
    def latest_photo(self, offender: Offender) -> str:
        photos = _photos_of(offender)
        return thumbnails.picture(max(photos, key=lambda p: p.position)) if photos else "None"

    def photos(self, offender: Offender) -> str:
        return thumbnails.strip(_photos_of(offender)) or "None"

    @admin.display(description="Bookings")
    def booking_list(self, offender: Offender) -> str:
        rows = ((link_to(b), b.booked_on or "date unknown") for b in offender.bookings.all())
        return format_html_join("", "{} ({})<br>", rows) or "None"

    def shortcuts(self, act: Act, record: Offender) -> dict[str, str]:
        address = f"{reverse('admin:mugshots_booking_add')}?offender={record.id}"
        return {"Add a booking": address} if act.can(Right.EDIT_OFFENDERS) else {}

    def add(self, act: Act, form: LedgerForm) -> UUID:
        return offenders.register_offender(act, details=form.details(OffenderDetails))

    def change(self, act: Act, form: LedgerForm) -> UUID:
        details = form.details(OffenderDetails)
        return offenders.correct_offender(
            act, offender=form.instance.pk, details=details, expected_version=form.seen_version
        )


def _photos_of(offender: Offender) -> list[Photo]:
    return [photo for booking in offender.bookings.all() for photo in booking.photos.all()]


def marks_as_text(marks: list[dict[str, str]]) -> str:
    return "\n".join(", ".join(m[part] for part in MarksField.PARTS).rstrip(", ") for m in marks)


class MarksField(forms.CharField):
    PARTS = ("kind", "place", "description")

    def prepare_value(self, value: Any) -> Any:
        return marks_as_text(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[dict[str, str]]:
        marks = []
        for line in filter(str.strip, super().clean(value).splitlines()):
            kind, place, description = [*re.split(r"\s*,\s*", line.strip(), maxsplit=2), "", ""][:3]
            marks.append({"kind": kind.lower(), "place": place.lower(), "description": description})
        return marks


class BookingForm(LedgerForm):
    marks = MarksField(
        label="Scars, marks and tattoos",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3, "class": "vLargeTextField"}),
        help_text="One a line, as kind, place, description. For example: tattoo, neck, a swallow",
    )


@admin.register(Booking)
class BookingAdmin(LedgerAdmin):
    view_right = Right.READ_OFFENDERS
    add_right = change_right = Right.EDIT_OFFENDERS
    lists_people = True
    form = BookingForm
    list_display = ("photo", "booking_number", "person", "booked_on", "height_cm")
    list_display_links = ("photo", "booking_number")
    list_filter = ("booked_on",)
    search_fields = ("=booking_number", "^offender__surname")
    search_help_text = "A booking number, or the start of a surname."
    raw_id_fields = ("offender",)
    readonly_fields = ("person", "photos", "listed_marks")

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        names = list(BookingDetails.model_fields)
        if obj and not self.has_change_permission(request):
            names[names.index("marks")] = "listed_marks"
        return [*(["person", "photos"] if obj else ["offender"]), *names]

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return super().scope(act, records).prefetch_related("offender", "photos")

    def streams(self, record: Booking) -> Sequence[UUID]:
        return queries.streams_under(record)

    def person_in(self, record: Booking) -> UUID:
        return record.offender_id

    def person(self, booking: Booking) -> str:
        return format_html('<a href="{}">{}</a>', url_of(booking.offender), booking.offender.name)

    def photo(self, booking: Booking) -> str:
        return next((thumbnails.picture(photo) for photo in booking.photos.all()), "None")

    def photos(self, booking: Booking) -> str:
        return thumbnails.strip(booking.photos.all()) or "None"

    @admin.display(description="Scars, marks and tattoos")
    def listed_marks(self, booking: Booking) -> str:
        return marks_as_text(booking.marks)

    def shortcuts(self, act: Act, record: Booking) -> dict[str, str]:
        address = f"{reverse('admin:mugshots_photo_add')}?booking={record.id}"
        return {"Add a photo": address} if act.can(Right.EDIT_OFFENDERS) else {}

    def add(self, act: Act, form: LedgerForm) -> UUID:
        offender = form.cleaned_data["offender"].id
        return offenders.record_booking(
            act, offender=offender, details=form.details(BookingDetails)
        )

    def change(self, act: Act, form: LedgerForm) -> UUID:
        details = form.details(BookingDetails)
        return offenders.correct_booking(
            act, booking=form.instance.pk, details=details, expected_version=form.seen_version
        )
