from collections.abc import Iterable
from operator import attrgetter
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html_join

from accounts.acts import Act
from accounts.roles import Right
from mugshots import people_search, queries
from mugshots.admin import thumbnails
from mugshots.admin.base import GalleryAdmin
from mugshots.core.scale import BLANK, LEVELS
from mugshots.events.catalogue import CatalogueEntry
from mugshots.history.coding_wording import wording_of
from mugshots.models import Coding, Photo, Rater
from mugshots.operations import codings
from web.admin.base import AdminAction, LedgerAdmin
from web.admin.forms import LedgerForm
from web.forms import ReasonForm
from web.requests import act_of

PREFIX = "feature:"


def _scale_field(feature: CatalogueEntry, values: dict[str, int | None]) -> forms.Field:
    return forms.TypedChoiceField(
        label=feature.label,
        choices=[*((n, feature.point_label(n)) for n in LEVELS), (BLANK, "Not visible")],
        coerce=int,
        required=False,
        initial=(values[feature.key] or BLANK) if feature.key in values else None,
        widget=forms.RadioSelect({"class": "scale"}),
    )


def _values(form: LedgerForm) -> dict[str, int | None]:
    return {
        name.removeprefix(PREFIX): value or None
        for name, value in form.cleaned_data.items()
        if name.startswith(PREFIX) and value != ""
    }


def _outdated(coding: Coding) -> list[CatalogueEntry]:
    """The features that the form no longer shows as the rater saw them."""
    now, words = (
        queries.current_catalogue(coding.department_id).entries,
        attrgetter("label", "low", "high"),
    )
    return [
        then
        for key, then in wording_of(coding).items()
        if now[key].retired or words(now[key]) != words(then)
    ]


def _listed(coding: Coding, features: Iterable[CatalogueEntry]) -> str:
    values = coding.values
    rows = (
        (each.label, values[each.key] or "not visible", each.low, each.high) for each in features
    )
    return format_html_join("", "{}: <b>{}</b> (1 {}, 5 {})<br>", rows)


@admin.register(Coding)
class CodingAdmin(GalleryAdmin):
    view_right = add_right = change_right = Right.CODE
    change_form_template = "admin/coding_form.html"
    list_display = ("thumbnail", "__str__", "rater", "created_at", "counts")
    list_display_links = ("thumbnail", "__str__")
    list_filter = ("withdrawn", "created_at")
    search_fields = ("=photo__booking__booking_number", "=rater__name")
    search_help_text = "A booking number or a rater."
    dated_by = "created_at"
    lookups = ("photo",)
    readonly_fields = ("rater", "counts", "table", "as_coded")
    steps = (
        AdminAction(
            "withdraw",
            "Withdraw",
            Right.CODE,
            lambda act, coding, form: codings.withdraw_coding(
                act, coding=coding.id, **form.arguments
            ),
            ReasonForm,
            applies=lambda coding: not coding.withdrawn,
        ),
    )

    def find(self, request: HttpRequest, records: QuerySet, text: str) -> QuerySet:
        department = act_of(request).department.id
        if raters := list(Rater.objects.filter(department=department, name__iexact=text)):
            return records.filter(rater__in=raters)
        return records.filter(photo__booking__in=people_search.numbered(department, text))

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        own = queries.codings_open_to(act, super().scope(act, records))
        return own.prefetch_related("rater")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        allowed = super().has_change_permission(request)
        return allowed and (not obj or (codings.is_own(act_of(request), obj) and not obj.withdrawn))

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> list[Any]:
        if obj and not self.has_change_permission(request, obj):
            return [(None, {"fields": ("rater", "counts", "table")})]
        groups: dict[str, list[str]] = {}
        for feature in self._features(request):
            groups.setdefault(feature.group, []).append(PREFIX + feature.key)
        scales = [(group or None, {"fields": names}) for group, names in groups.items()]
        if obj and _outdated(obj):
            return [
                ("Retired or reworded since they were coded", {"fields": ["as_coded"]}),
                *scales,
            ]
        return scales

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kw: Any
    ) -> Any:
        values = obj.values if obj else {}
        fields = {PREFIX + f.key: _scale_field(f, values) for f in self._features(request)}
        return super().get_form(
            request, obj, change, form=type("Form", (LedgerForm,), fields), **kw
        )

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: Any = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        """The photo stays in view beside the scales, so a new coding starts from its photo."""
        if object_id or not self.has_add_permission(request):
            return super().changeform_view(request, object_id, form_url)
        photo = self._photo(request)
        if photo is None:
            messages.info(request, "Open a photo, then choose “Code this photo”.")
            return redirect(f"{reverse('admin:mugshots_photo_changelist')}?coded=no")
        return super().changeform_view(request, None, f"?photo={photo.id}", {"photo": photo})

    def add(self, act: Act, form: LedgerForm) -> UUID:
        return codings.record_coding(act, photo=self._photo(form.request).id, values=_values(form))

    def change(self, act: Act, form: LedgerForm) -> UUID:
        return codings.correct_coding(
            act, coding=form.instance.pk, values=_values(form), expected_version=form.seen_version
        )

    @admin.display(description="Photo")
    def thumbnail(self, coding: Coding) -> str:
        return thumbnails.listed(coding.photo_id)

    @admin.display(description="Not withdrawn", boolean=True)
    def counts(self, coding: Coding) -> bool:
        return not coding.withdrawn

    @admin.display(description="Values")
    def table(self, coding: Coding) -> str:
        return _listed(coding, wording_of(coding).values())

    @admin.display(description="As coded")
    def as_coded(self, coding: Coding) -> str:
        return _listed(coding, _outdated(coding))

    def _features(self, request: HttpRequest) -> list[CatalogueEntry]:
        catalogue = queries.current_catalogue(act_of(request).department.id)
        return [catalogue.entries[key] for key in catalogue.in_use]

    def _photo(self, request: HttpRequest) -> Any:
        photos = self.admin_site.get_model_admin(Photo)
        return photos.get_object(request, request.GET.get("photo", ""))


@admin.register(Rater)
class RaterAdmin(LedgerAdmin):
    view_right = Right.REVIEW_CODINGS
    list_display = fields = ("name", "user", "created_at")
    search_fields = ("name",)
