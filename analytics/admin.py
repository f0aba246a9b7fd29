from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.acts import Act
from accounts.admin.base import LedgerAdmin, Step
from accounts.roles import Right
from analytics.models import NightlyRun
from analytics.operations import nightly
from analytics.reports import labelled


@admin.register(NightlyRun)
class NightlyRunAdmin(LedgerAdmin):
    view_right = Right.ANALYSE
    change_form_template = "admin/nightly_run.html"
    list_display = ("night", "status", "finished_at", "summary")
    list_filter = ("status",)
    fields = ("night", "status", "created_at", "finished_at", "summary")
    list_steps = (
        Step(
            "run",
            "Run now",
            Right.TUNE,
            lambda act, _, form: nightly.request_run(act),
            explanation="It measures the features, and may change the selected set and the ranker.",
            done="The run was queued. It appears here once a worker starts it.",
        ),
    )

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return super().scope(act, records).defer("report", "selection", "feature_keys")

    def render_change_form(  # type: ignore[override]
        self, request: HttpRequest, context: dict[str, Any], **kwargs: Any
    ) -> HttpResponse:
        run = kwargs["obj"]
        context["findings"] = labelled(run) if run.report else None
        return super().render_change_form(request, context, **kwargs)
