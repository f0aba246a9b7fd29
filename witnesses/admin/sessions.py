from django.contrib import admin
from django.db.models import QuerySet

from accounts.acts import Act
from accounts.roles import Right
from web.admin.base import AdminAction
from web.forms import ReasonForm
from witnesses.admin.cases import CaseworkAdmin
from witnesses.models import Lineup, Override, WitnessSession
from witnesses.operations import sessions
from witnesses.queries import standing_wording
from witnesses.queries.faces import suspect_person
from witnesses.queries.session_wording import finding, outcome


@admin.register(WitnessSession)
class WitnessSessionAdmin(CaseworkAdmin):
    list_display = (
        "__str__",
        "kind",
        "case",
        "created_at",
        "stage",
        "photos",
        "result",
        "confidence",
    )
    list_filter = ("kind", "stage", "finding", "created_at")
    search_fields = ("witness__case__number", "witness__name")
    lookups = ("witness",)
    fields = readonly_fields = (
        *("case", "witness", "created_at", "stage", "description", "photos", "result"),
        *(
            "confidence",
            "confidence_words",
            "administrator",
            "found",
            "basis",
            "catalogue",
            "feature_set",
        ),
    )
    steps = (
        AdminAction(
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
        return super().scope(act, records).prefetch_related("case", "lineup", "pages")

    def description(self, session: WitnessSession) -> str:
        return "\n\n".join(statement["text"] for statement in session.statements)

    def administrator(self, session: WitnessSession) -> str:
        return standing_wording.in_words(session)

    @admin.display(description="Outcome")
    def result(self, session: WitnessSession) -> str:
        return outcome(session)

    @admin.display(description="Photos seen")
    def photos(self, session: WitnessSession) -> int:
        return session.photos_disclosed

    @admin.display(description="What proved true")
    def found(self, session: WitnessSession) -> str:
        return finding(session)


@admin.register(Lineup)
class LineupAdmin(CaseworkAdmin):
    list_display = ("__str__", "case", "created_at", "mode", "result", "confidence")
    list_select_related = ("case", "session__lineup")
    list_filter = ("mode", "created_at")
    search_fields = ("case__number",)
    fields = readonly_fields = (
        "case",
        "witness",
        "whose",
        "grounds",
        "mode",
        "session",
        "result",
        "confidence",
    )

    @admin.display(description="Outcome")
    def result(self, lineup: Lineup) -> str:
        return outcome(lineup.session) if lineup.session else ""

    @admin.display(description="Suspect")
    def whose(self, lineup: Lineup) -> str:
        return suspect_person(lineup.suspect).name


@admin.register(Override)
class OverrideAdmin(CaseworkAdmin):
    list_display = ("__str__", "case", "kind", "requested_by", "decision", "decided_by")
    list_select_related = ("case", "requested_by", "decided_by")
    list_filter = ("decision", "kind")
    search_fields = ("case__number",)
    fields = readonly_fields = (
        *("case", "witness", "kind", "whose", "reason", "requested_by"),
        *("decision", "decided_by", "decided_at", "decision_reason", "session"),
    )

    @admin.display(description="Suspect")
    def whose(self, override: Override) -> str:
        return suspect_person(override.suspect).name if override.suspect else ""

    def shortcuts(self, act: Act, record: Override) -> dict[str, str]:
        return {"Open the case": record.case.get_absolute_url()}
