from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.acts import Act
from accounts.admin.base import LedgerAdmin, Step
from accounts.forms import ReasonForm
from accounts.roles import Right
from witnesses.models import WitnessSession
from witnesses.operations import sessions


class KindFilter(admin.SimpleListFilter):
    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("field", "Field cases"), ("drill", "Drills")]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return (
            queryset.filter(witness__isnull=self.value() == "drill") if self.value() else queryset
        )


@admin.register(WitnessSession)
class WitnessSessionAdmin(LedgerAdmin):
    view_right = Right.WORK_CASES
    list_display = ("__str__", "case", "created_at", "stage", "photos_seen", "result", "confidence")
    list_filter = (KindFilter, "stage", "finding", "created_at")
    search_fields = ("witness__case__number", "witness__name")
    lookups = ("witness",)
    fields = readonly_fields = (
        *("case", "witness", "created_at", "stage", "description", "photos_seen", "result"),
        *("confidence", "confidence_words", "finding", "basis", "catalogue", "feature_set"),
    )
    steps = (
        Step(
            "abandon",
            "Abandon",
            Right.WORK_CASES,
            lambda act, session, form: sessions.abandon_session(
                act, session=session.id, **form.arguments
            ),
            ReasonForm,
            applies=lambda session: not session.is_closed,
        ),
    )

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return super().scope(act, records).prefetch_related("witness__case")

    def shortcuts(self, act: Act, record: WitnessSession) -> dict[str, str]:
        return {"Open at the desk": record.get_absolute_url()}

    def case(self, session: WitnessSession) -> str:
        return str(session.witness.case) if session.witness else "None"

    def description(self, session: WitnessSession) -> str:
        return "\n\n".join(statement["text"] for statement in session.statements)

    @admin.display(description="Outcome")
    def result(self, session: WitnessSession) -> str:
        return session.get_outcome_display() if session.is_closed else ""
