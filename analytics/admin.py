from django.contrib import admin
from django.db.models import QuerySet
from django.urls import reverse

from accounts.acts import Act
from accounts.roles import Right
from analytics.forms import RunForm
from analytics.models import NightlyRun
from retrieval.admin import tuning_action
from web.admin.base import LedgerAdmin


@admin.register(NightlyRun)
class NightlyRunAdmin(LedgerAdmin):
    view_right = Right.ANALYSE
    list_display = fields = ("night", "status", "created_at", "finished_at", "summary")
    list_filter = ("status",)
    list_steps = (tuning_action("run", RunForm),)

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return super().scope(act, records).defer("report", "selection", "feature_keys")

    def shortcuts(self, act: Act, record: NightlyRun) -> dict[str, str]:
        if record.status != NightlyRun.Status.COMPLETED:
            return {}
        return {
            f"{page.title()} in this run": f"{reverse(f'dashboard-{page}')}?run={record.id}"
            for page in ("features", "raters")
        }
