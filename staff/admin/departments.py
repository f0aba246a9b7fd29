from uuid import UUID

from django.contrib import admin
from django.db.models import QuerySet

from accounts.acts import Act
from accounts.events import CustomsChoice, Policy
from accounts.models import Department
from accounts.operations.settings import change_settings
from accounts.roles import Right
from web.admin.base import LedgerAdmin
from web.admin.forms import LedgerForm


@admin.register(Department)
class DepartmentAdmin(LedgerAdmin):
    view_right = change_right = Right.MANAGE_DEPARTMENT
    ordering = ("name",)
    list_display = ("name", "slug", "time_zone")
    fields = tuple(
        dict.fromkeys(
            ["slug", "name", "time_zone", *CustomsChoice.model_fields, *Policy.model_fields]
        )
    )
    readonly_fields = ("slug",)

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return records.filter(id=act.department.id)

    def change(self, act: Act, form: LedgerForm) -> UUID:
        return change_settings(
            act,
            policy=form.details(Policy),
            customs=form.details(CustomsChoice),
            expected_version=form.seen_version,
        )
