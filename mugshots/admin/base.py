from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import urlencode

from accounts.acts import Act
from accounts.roles import Right
from ledger.models import Envelope
from mugshots import people_search
from mugshots.admin.cards import card_of
from mugshots.queries import streams_under, without_sealed
from web.admin.keyset import KeysetAdmin
from web.requests import act_of


class GalleryAdmin(KeysetAdmin):
    list_select_related = ()

    def find(self, request: HttpRequest, records: QuerySet, text: str) -> QuerySet:
        raise NotImplementedError

    def pages(self) -> dict[str, Callable[..., Any]]:
        """Views of its own, by route."""
        return {}

    def cards(self, act: Act, record: Any) -> Sequence[str]:
        return [card] if (card := card_of(act, record)) else []

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        """A record that is filed under another is added from that one's page, under its card."""
        if not (self.raw_id_fields and self.has_add_permission(request)):
            return super().add_view(request, form_url, extra_context)
        (name,) = self.raw_id_fields
        related: Any = self.opts.get_field(name).related_model
        chosen = request.POST.get(name) or request.GET.get(name, "")
        owner = self.admin_site.get_model_admin(related).get_object(request, chosen)
        if not owner and request.method == "GET":
            title, context = f"Add {self.opts.verbose_name}", {"owner": related._meta}
            return self.page(request, "admin/gallery/find_first.html", title, None, context)
        cards = self.cards(act_of(request), owner)
        return super().add_view(request, form_url, {"cards": cards} | (extra_context or {}))

    def streams(self, record: Any) -> Sequence[UUID]:
        return streams_under(record)

    def readable(self, act: Act, events: QuerySet[Envelope]) -> QuerySet[Envelope]:
        return without_sealed(events)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        if not search_term.strip():
            return queryset, False
        return self.find(request, queryset, search_term.strip()[:255]), False

    def get_urls(self) -> list[URLPattern]:
        prefix = f"mugshots_{self.opts.model_name}"
        own = [
            path(route, self.admin_site.admin_view(view), name=f"{prefix}_{view.__name__}")
            for route, view in self.pages().items()
        ]
        return [*own, *super().get_urls()]


def matches(request: HttpRequest, text: str) -> people_search.Matches:
    found = people_search.matches(act_of(request).department.id, text)
    if found.incomplete:
        messages.warning(request, "Very many match, and not all are listed. Type more.")
    return found


def order_shortcut(act: Act, subject: Any) -> dict[str, str]:
    address = f"{reverse('admin:mugshots_order_records')}?{urlencode({'subject': subject})}"
    return {"Seal or expunge": address} if act.can(Right.SEAL) else {}
