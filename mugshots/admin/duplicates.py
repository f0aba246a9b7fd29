from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from mugshots import queries
from mugshots.admin.base import GalleryAdmin
from mugshots.admin.cards import card_of
from mugshots.models import Duplicate, Offender
from mugshots.operations import merges
from web.admin.base import AdminAction
from web.requests import act_of

STATES = {"open": "To review", "merged": "Merged", "dismissed": "Different people"}


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(STATES.items())

    def value(self) -> str:
        return super().value() or "open"

    def choices(self, changelist: Any) -> Any:
        """There is no "All": the list opens on what is still to do."""
        return list(super().choices(changelist))[1:]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if self.value() == "merged":
            return queryset.filter(merged=True)
        return queryset.filter(merged=False, dismissed=self.value() == "dismissed")


@admin.register(Duplicate)
class DuplicateAdmin(GalleryAdmin):
    view_right = Right.EDIT_OFFENDERS
    lists_people = True
    list_display = ("one", "other", "why", "created_at")
    list_filter = (StateFilter, "why")
    steps = (
        AdminAction(
            "merge",
            "Merge them",
            Right.EDIT_OFFENDERS,
            lambda act, pair, form: merges.merge_pair(act, duplicate=pair.id),
            applies=lambda pair: pair.state != "merged",
            explanation="The second record’s bookings join the first, and a witness sees the "
            "person once. It can be undone.",
            done="The records were merged.",
        ),
        AdminAction(
            "dismiss",
            "They are different people",
            Right.EDIT_OFFENDERS,
            lambda act, pair, form: merges.dismiss(act, duplicate=pair.id),
            applies=lambda pair: pair.state == "open",
            explanation="The pair leaves the review list. If a photo is filed under the wrong "
            "person, move or withdraw it from the photo’s own page.",
        ),
    )

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return queries.unsealed_pairs(super().scope(act, records)).prefetch_related(
            "first", "second"
        )

    def cards(self, act: Act, record: Duplicate) -> Sequence[str]:
        """Of whoever holds each side's bookings now, since it is they who would be merged."""
        sides = {"First record": record.first, "Second record": record.second}
        return [
            card_of(act, act.find(Offender, side.holder_id), role) for role, side in sides.items()
        ]

    @admin.display(description="One record")
    def one(self, pair: Duplicate) -> str:
        return _brief(pair.first)

    @admin.display(description="The other")
    def other(self, pair: Duplicate) -> str:
        return _brief(pair.second)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        pair = self._record(request, object_id)
        sides = []
        for person in (pair.first, pair.second):
            log_access(act_of(request), what=Access.What.READ, subject=person.id)
            sides.append((person, queries.own_bookings(person).prefetch_related("photos")))
        steps = [step for step in self.steps if step.applies(pair)]
        context = {"pair": pair, "sides": sides, "steps": steps, "state": STATES[pair.state]}
        return self.page(
            request, "admin/gallery/duplicate.html", "Are these one person?", None, context
        )


def _brief(person: Offender) -> str:
    return format_html("{} <span class='quiet'>{}</span>", person.name, person.person_id)
