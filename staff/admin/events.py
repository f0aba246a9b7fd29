from collections.abc import Sequence
from datetime import datetime, time
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from accounts import actors
from accounts.acts import Act
from accounts.models import User
from accounts.roles import Right
from ledger.models import Envelope
from ledger.queries import first_recorded_from
from ledger.registry import TYPES
from staff.queries import audit_log
from web.admin.keyset import KeysetAdmin
from web.requests import act_of


class TypeFilter(admin.SimpleListFilter):
    """From the registry: Django's own would scan every event for the distinct types."""

    title = parameter_name = "type"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        names = sorted({name for name, _ in TYPES})
        return [(name, name.partition(".")[2].replace("_", " ")) for name in names]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(type=self.value()) if self.value() else queryset


@admin.register(Envelope)
class EventAdmin(KeysetAdmin):
    view_right = Right.AUDIT
    list_display = ("position", "occurred_at", "who", "what_happened")
    list_filter = (TypeFilter,)
    department_field = "chain"
    search_fields = ("recorded_at",)
    search_help_text = "The day on which it was recorded, such as 2026-05-04."
    lookups = ("stream",)
    fields = readonly_fields = (
        *("what_happened", "who", "position", "type", "schema", "stream", "version"),
        *("occurred_at", "recorded_at", "request_id", "contents", "hashes"),
    )

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        username = User.objects.filter(id=OuterRef("actor")).values("username")
        events = audit_log(act, records).select_related("payload")
        return events.annotate(username=Subquery(username))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        try:
            day = forms.DateField(required=False).clean(search_term)
        except forms.ValidationError:
            messages.error(request, "That is not a date. Type one such as 2026-05-04.")
            return queryset.none(), False
        if day is None:
            return queryset, False
        department = act_of(request).department
        start, end = (
            first_recorded_from(department.id, datetime.combine(day, moment, department.zone))
            for moment in (time.min, time.max)
        )
        return queryset.filter(position__gte=start, position__lt=end), False

    def streams(self, record: Envelope) -> Sequence[UUID]:
        return [record.stream]

    def who(self, event: Any) -> str:
        return event.username or actors.name_of(event.actor)

    def what_happened(self, event: Envelope) -> str:
        return event.sentence()

    def contents(self, event: Envelope) -> str:
        return event.payload.text if hasattr(event, "payload") else "Erased"

    def hashes(self, event: Envelope) -> str:
        return f"This event: {event.hash.hex()}\nThe one before: {event.previous_hash.hex()}"
