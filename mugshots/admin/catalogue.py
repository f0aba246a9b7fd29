from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.http import HttpRequest

from accounts.acts import Act
from accounts.roles import Right
from mugshots import queries
from mugshots.events.catalogue import CatalogueEntry
from mugshots.models import Feature
from mugshots.operations import catalogue
from web.admin.base import LedgerAdmin
from web.admin.forms import LedgerForm


@admin.register(Feature)
class FeatureAdmin(LedgerAdmin):
    view_right = Right.READ_CATALOGUE
    add_right = change_right = Right.MANAGE_DEPARTMENT
    ordering = ("slot",)
    list_per_page = 200
    list_display = ("label", "group", "low", "high", "changeable", "salient", "in_use")
    list_filter = ("group", "changeable", "salient", "retired")
    search_fields = ("key", "label", "question")
    fields = (
        "key",
        "label",
        "group",
        "question",
        "low",
        "high",
        "changeable",
        "salient",
        "retired",
    )

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["key"] if obj else []

    def streams(self, record: Feature) -> Sequence[UUID]:
        return [queries.catalogue_stream(record.department_id)]

    @admin.display(boolean=True)
    def in_use(self, feature: Feature) -> bool:
        return not feature.retired

    def add(self, act: Act, form: LedgerForm) -> UUID:
        feature = form.details(CatalogueEntry)
        catalogue.add_feature(act, feature=feature)
        return Feature.objects.get(department=act.department, key=feature.key).id

    def change(self, act: Act, form: LedgerForm) -> UUID:
        form.cleaned_data["key"] = form.instance.key
        features = [form.details(CatalogueEntry)]
        catalogue.publish_features(act, features=features, expected_version=form.seen_version)
        return form.instance.pk
