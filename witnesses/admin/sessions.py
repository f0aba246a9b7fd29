from django.contrib import admin
from django.db.models import QuerySet

from accounts.acts import Act
from accounts.admin.base import Step
from accounts.forms import ReasonForm
from accounts.roles import Right
from witnesses.admin.cases import CaseworkAdmin
from witnesses.models import Lineup, Override, WitnessSession
from witnesses.operations import sessions


@admin.register(WitnessSession)
class WitnessSessionAdmin(CaseworkAdmin):
    list_display = (
        "__str__",
        "kind",
        "case",
        "created_at",
        "stage",
        "photos_seen",
        "result",
        "confidence",
    )
    list_filter = ("kind", "stage", "finding", "created_at")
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
        return super().scope(act, records).prefetch_related("case")

    def description(self, session: WitnessSession) -> str:
        return "\n\n".join(statement["text"] for statement in session.statements)

    @admin.display(description="Outcome")
    def result(self, session: WitnessSession) -> str:
        return session.get_outcome_display() if session.is_closed else ""


@admin.register(Lineup)
class LineupAdmin(CaseworkAdmin):
    list_display = ("__str__", "case", "created_at", "mode", "result", "confidence")
    list_select_related = ("case", "session")
    list_filter = ("mode", "created_at")
    search_fields = ("case__number",)
    fields = readonly_fields = (
        "case",
        "witness",
        "grounds",
        "mode",
        "session",
        "result",
        "confidence",
    )

    @admin.display(description="Outcome")
    def result(self, lineup: Lineup) -> str:
        return lineup.get_outcome_display() if lineup.has_ended else ""


@admin.register(Override)
class OverrideAdmin(CaseworkAdmin):
    list_display = ("__str__", "case", "kind", "requested_by", "decision", "decided_by")
    list_select_related = ("case", "requested_by", "decided_by")
    list_filter = ("decision", "kind")
    search_fields = ("case__number",)
    fields = readonly_fields = (
        *("case", "witness", "kind", "reason", "requested_by"),
        *("decision", "decided_by", "decided_at", "decision_reason", "session"),
    )

    def shortcuts(self, act: Act, record: Override) -> dict[str, str]:
        return {"Open the case": record.case.get_absolute_url()}
