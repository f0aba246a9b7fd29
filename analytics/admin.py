from django.contrib import admin
from django.db.models import QuerySet
from django.urls import reverse

from accounts.acts import Act
from accounts.admin.base import LedgerAdmin, Step
from accounts.roles import Right
from analytics.models import NightlyRun
from analytics.operations import nightly


@admin.register(NightlyRun)
class NightlyRunAdmin(LedgerAdmin):
    view_right = Right.ANALYSE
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

    def shortcuts(self, act: Act, record: NightlyRun) -> dict[str, str]:
        if record.status != NightlyRun.Status.COMPLETED:
            return {}
        return {
            f"{page.title()} that night": f"{reverse(f'dashboard-{page}')}?until={record.night}"
            for page in ("features", "raters")
        }
