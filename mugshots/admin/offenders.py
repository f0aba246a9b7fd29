from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import OuterRef, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from accounts.acts import Act
from accounts.roles import Right
from mugshots import people_search
from mugshots.admin import thumbnails
from mugshots.admin.base import GalleryAdmin, matches, order_shortcut
from mugshots.admin.cards import card_of
from mugshots.events.records import OffenderDetails
from mugshots.models import Booking, Offender
from mugshots.operations import merges, offenders
from web.admin.base import AdminAction
from web.admin.forms import LedgerForm
from web.admin.links import link_to
from web.forms import OperationForm


class MergeForm(OperationForm):
    booking_number = forms.CharField(label="A booking number of the other record", required=False)
    person_id = forms.CharField(label="Or its person ID", required=False)


def _other(act: Act, form: MergeForm) -> Offender:
    named = people_search.subject_named(act, **form.arguments)
    booking = Booking.objects.filter(id=named).first()
    person = booking.offender if booking else act.find(Offender, named)
    return act.find(Offender, person.holder_id)


def _merge_target(act: Act, offender: Offender, form: MergeForm) -> tuple[UUID, str]:
    other = _other(act, form)
    merges.check_merge(offender, other)
    return other.id, card_of(act, other, "Would be merged into")


@admin.register(Offender)
class OffenderAdmin(GalleryAdmin):
    view_right = Right.READ_OFFENDERS
    add_right = change_right = Right.EDIT_OFFENDERS
    lists_people = True
    list_display = ("latest_photo", "full_name", "person_id", "birth_date", "sex")
    list_display_links = ("latest_photo", "full_name")
    list_filter = ("sex",)
    search_fields = ("name_key",)
    search_help_text = (
        "Any name or alias, a birth date, a number, or a reference such as Offender 1A2B3C4D."
    )
    readonly_fields = ("merged_records",)
    steps = (
        AdminAction(
            "merge",
            "Merge into another record",
            Right.EDIT_OFFENDERS,
            lambda act, offender, form: merges.merge(
                act, offender=offender.id, into=_other(act, form).id
            ),
            MergeForm,
            applies=lambda offender: not offender.merged_into,
            explanation="This record’s bookings join the other one. It can be undone.",
            done="The records were merged.",
            target=_merge_target,
        ),
        AdminAction(
            "undo-merge",
            "Undo the merge",
            Right.EDIT_OFFENDERS,
            lambda act, offender, form: merges.undo_merge(act, offender=offender.id),
            applies=lambda offender: bool(offender.merged_into),
            explanation="This record gets back the bookings that it brought, and is a separate "
            "person again.",
        ),
    )

    def find(self, request: HttpRequest, records: QuerySet, text: str) -> QuerySet:
        return matches(request, text).offenders(records)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        """Lists show a person once. A merged record is reached from the one that holds it."""
        return super().get_search_results(request, queryset.filter(merged_into=None), search_term)

    def merged_records(self, offender: Offender) -> str:
        if offender.merged_into:
            holder = Offender.objects.get(id=offender.merged_into)
            return format_html("Merged into {}: {}", link_to(holder), holder.name)
        merged = Offender.objects.filter(merged_into=offender.id)
        return format_html_join("", "{}: {}<br>", ((link_to(m), m.name) for m in merged)) or "None"

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        return [*(self.readonly_fields if obj else ()), *OffenderDetails.model_fields]

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        newest = thumbnails.newest(booking__offender=OuterRef("id"))
        return super().scope(act, records).annotate(newest_photo=newest)

    def cards(self, act: Act, record: Offender) -> Sequence[str]:
        cards = super().cards(act, record)
        if record.merged_into:
            return [*cards, card_of(act, act.find(Offender, record.merged_into), "Now merged into")]
        return cards

    def person_in(self, record: Offender) -> UUID:
        return record.id

    @admin.display(description="Name")
    def full_name(self, offender: Offender) -> str:
        return offender.name

    @admin.display(description="Photo")
    def latest_photo(self, offender: Any) -> str:
        return thumbnails.listed(offender.newest_photo)

    def shortcuts(self, act: Act, record: Offender) -> dict[str, str]:
        address = f"{reverse('admin:mugshots_booking_add')}?offender={record.id}"
        adding = {"Add a booking": address} if act.can(Right.EDIT_OFFENDERS) else {}
        bookings = reverse("admin:mugshots_booking_changelist", query={"q": record.id.hex[:8]})
        reading = {"Open their page": reverse("person", args=[record.id]), "Bookings": bookings}
        return reading | adding | order_shortcut(act, record.id)

    def add(self, act: Act, form: LedgerForm) -> UUID:
        return offenders.register_offender(act, details=form.details(OffenderDetails))

    def change(self, act: Act, form: LedgerForm) -> UUID:
        details = form.details(OffenderDetails)
        return offenders.correct_offender(
            act, offender=form.instance.pk, details=details, expected_version=form.seen_version
        )
