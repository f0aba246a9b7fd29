from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from accounts.acts import Act
from accounts.roles import Right
from mugshots import queries
from mugshots.admin import thumbnails
from mugshots.admin.base import GalleryAdmin, matches, order_shortcut
from mugshots.alias_field import AliasesField
from mugshots.core.marks import mark_line, split_mark_line
from mugshots.events.records import BookingDetails
from mugshots.measure_fields import HeightField, WeightField
from mugshots.models import Booking
from mugshots.operations import offenders
from web.admin.base import AdminAction
from web.admin.forms import LedgerForm
from web.admin.links import url_of
from web.forms import ReasonForm
from web.requests import act_of

# For someone who may not edit them.
READ_AS = {"marks": "listed_marks", "height_cm": "height", "weight_kg": "weight"}


def marks_as_text(marks: list[dict[str, str]]) -> str:
    return "\n".join(mark_line(**mark) for mark in marks)


class MarksField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return marks_as_text(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[dict[str, str]]:
        marks = []
        for line in filter(str.strip, super().clean(value).splitlines()):
            kind, place, description = split_mark_line(line)
            marks.append({"kind": kind.lower(), "place": place.lower(), "description": description})
        return marks


class BookingForm(LedgerForm):
    aliases = AliasesField()
    height_cm = HeightField(label="Height")
    weight_kg = WeightField(label="Weight")
    marks = MarksField(
        label="Scars, marks and tattoos",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3, "class": "vLargeTextField"}),
        help_text="One a line, as kind, place, description. For example: tattoo, neck, a swallow",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        shown = {"height_cm": self.instance.height, "weight_kg": self.instance.weight}
        for name in shown.keys() & self.fields.keys():
            self.initial[name] = shown[name]
            self.fields[name].stored = shown[name], getattr(self.instance, name)  # type: ignore[attr-defined]

    def clean(self) -> dict[str, Any]:
        typed = self.data.get("weight_kg", "").strip()
        if typed == self.instance.weight:
            self.cleaned_data["weight_lb"] = self.instance.weight_lb
        elif self.cleaned_data.get("weight_kg"):
            self.cleaned_data["weight_lb"] = WeightField.pounds(typed)
        return self.cleaned_data


class ReviewFilter(admin.SimpleListFilter):
    title, parameter_name = "need for review", "review"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [
            ("flagged", "Flagged by an import"),
            ("age", "Age unknown"),
            ("retention", "Past the retention period"),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        act = act_of(request)
        return queryset.filter(
            queries.reviews(act.department, act.today).get(self.value() or "", Q())
        )


class RetentionForm(ReasonForm):
    years = forms.IntegerField(label="Review it again after, in years", min_value=1, initial=1)


@admin.register(Booking)
class BookingAdmin(GalleryAdmin):
    view_right = Right.READ_OFFENDERS
    add_right = change_right = Right.EDIT_OFFENDERS
    lists_people = True
    form = BookingForm
    list_display = ("photo", "booking_number", "person", "booked_on", "to_check")
    sortable_by = ("booked_on",)
    dated_by = "booked_on"
    list_display_links = ("photo", "booking_number")
    list_filter = (ReviewFilter, "booked_on")
    search_fields = ("number_key",)
    search_help_text = "A booking number, a person ID, any name or alias, or a birth date."
    raw_id_fields = ("offender",)
    readonly_fields = ("person", "photos", "to_check", *READ_AS.values())
    steps = (
        AdminAction(
            "retain",
            "Keep after review",
            Right.SEAL,
            lambda act, booking, form: offenders.retain_booking(
                act, booking=booking.id, **form.arguments
            ),
            RetentionForm,
            applies=lambda booking: bool(booking.department.retention_years),
            explanation="It leaves the retention review until then.",
        ),
    )

    def find(self, request: HttpRequest, records: QuerySet, text: str) -> QuerySet:
        return matches(request, text).bookings(records)

    def notice(self, act: Act) -> str:
        if not (act.can(Right.SEAL) and act.department.retention_years):
            return ""
        due = queries.due_for_review(act.department, act.today)
        link = '<a href="?review=retention">{}</a>'
        waiting = Booking.objects.filter(due, department=act.department).exists()
        return format_html(link, "Some bookings are past the retention period.") if waiting else ""

    def to_check(self, booking: Booking) -> str:
        age = ["Age unknown: it is searched as an adult’s."] * booking.age_unknown
        return format_html_join("", "{}<br>", ((flag,) for flag in [*booking.flags, *age]))

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        names = [name for name in BookingDetails.model_fields if name != "weight_lb"]
        if obj and not self.has_change_permission(request):
            names = [READ_AS.get(name, name) for name in names]
        flagged = ["to_check"] * bool(obj and self.to_check(obj))
        return [*flagged, *(["person", "photos"] if obj else ["offender"]), *names]

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        newest = thumbnails.newest(booking=OuterRef("id"))
        return (
            super().scope(act, records).prefetch_related("offender").annotate(newest_photo=newest)
        )

    def person_in(self, record: Booking) -> UUID:
        return record.offender_id

    def person(self, booking: Booking) -> str:
        return format_html('<a href="{}">{}</a>', url_of(booking.offender), booking.offender.name)

    def photo(self, booking: Any) -> str:
        return thumbnails.listed(booking.newest_photo)

    def photos(self, booking: Booking) -> str:
        return thumbnails.strip(booking.photos.all()) or "None"

    @admin.display(description="Scars, marks and tattoos")
    def listed_marks(self, booking: Booking) -> str:
        return marks_as_text(booking.marks)

    def shortcuts(self, act: Act, record: Booking) -> dict[str, str]:
        address = f"{reverse('admin:mugshots_photo_add')}?booking={record.id}"
        adding = {"Add a photo": address} if act.can(Right.EDIT_OFFENDERS) else {}
        return adding | order_shortcut(act, record.id)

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
