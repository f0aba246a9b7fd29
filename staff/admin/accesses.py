from django.contrib import admin
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.html import format_html

from accounts.acts import Act
from accounts.models import Access
from accounts.roles import Right
from web.admin.keyset import KeysetAdmin


@admin.register(Access)
class AccessAdmin(KeysetAdmin):
    view_right = Right.AUDIT
    list_display = fields = readonly_fields = ("created_at", "user", "what", "whose", "why", "note")
    list_select_related = ()
    list_filter = ("what", "created_at")
    dated_by = "created_at"
    search_fields = ("=user__username",)
    search_help_text = "A username. To see who looked at a person, start from that person's record."
    lookups = ("subject", "case")

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return super().scope(act, records).prefetch_related("user")

    @admin.display(description="Record")
    def whose(self, access: Access) -> str:
        if access.subject is None:
            return ""
        return format_html(
            '<a href="?subject={}">{}</a>', access.subject, access.subject.hex[:8].upper()
        )

    def why(self, access: Access) -> str:
        if access.case is None:
            return "No case was named"
        return format_html('<a href="{}">For this case</a>', reverse("case", args=[access.case]))
