"""Django's admin, scoped to one department and writing only through operations."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import models
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse

from accounts.acts import Act
from accounts.roles import Right
from ledger.refusals import Refusal
from web.admin.forms import LedgerForm
from web.admin.links import url_of
from web.forms import OperationForm
from web.records import RecordMixin
from web.requests import act_of, posted, staff_member

HIDDEN = ("request_key", "expected_version")


@dataclass(frozen=True)
class AdminAction:
    """An operation other than add or edit, offered as a button with a page of its own."""

    name: str
    label: str
    right: Right
    # Called with the act, the record (None for a step on the list page) and the valid form.
    run: Callable[[Act, Any, Any], UUID]
    form: type[OperationForm] = OperationForm
    applies: Callable[[Any], bool] = lambda record: True
    explanation: str = ""
    # Fills in choices and initial values that depend on the department.
    prepare: Callable[[Act, Any], None] = lambda act, form: None
    done: str = "Done."
    # For a step whose form names a second record: finds it, as `run` is called, and gives its id
    # and its card. The step is then carried out only once that card has been shown.
    target: Callable[[Act, Any, Any], tuple[UUID, str]] | None = None


class LedgerAdmin(RecordMixin, admin.ModelAdmin):
    view_right: ClassVar[Right]
    add_right: ClassVar[Right | None] = None
    change_right: ClassVar[Right | None] = None
    steps: ClassVar[Sequence[AdminAction]] = ()
    list_steps: ClassVar[Sequence[AdminAction]] = ()
    # Query parameters allowed besides the list filters, for links from related records.
    lookups: ClassVar[Collection[str]] = ()

    form = LedgerForm
    ordering: ClassVar[tuple[str, ...]] = ("-position",)
    actions = None
    view_on_site = False
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    change_form_template = "admin/ledger_change_form.html"
    change_list_template = "admin/ledger_change_list.html"

    def add(self, act: Act, form: Any) -> UUID:
        raise NotImplementedError

    def change(self, act: Act, form: Any) -> UUID:
        raise NotImplementedError

    def shortcuts(self, act: Act, record: Any) -> dict[str, str]:
        """Links for the top of the record's page, by label."""
        return {}

    def cards(self, act: Act, record: Any) -> Sequence[str]:
        """Whom a form about this record acts on, as HTML to go above it."""
        return ()

    def notice(self, act: Act) -> str:
        """A line above the list."""
        return ""

    def get_queryset(self, request: HttpRequest) -> models.QuerySet:
        return self.scope(act_of(request), super().get_queryset(request))

    def scope(self, act: Act, records: models.QuerySet) -> models.QuerySet:
        return records.filter(department=act.department)

    def formfield_for_foreignkey(
        self, db_field: models.ForeignKey, request: HttpRequest, **kwargs: Any
    ) -> forms.ModelChoiceField | None:
        related: Any = db_field.related_model
        kwargs["queryset"] = self.admin_site.get_model_admin(related).get_queryset(request)
        if db_field.name in self.raw_id_fields:
            # It comes from the page that the user set out from, and is shown as a card.
            kwargs["widget"] = forms.HiddenInput
        return super().formfield_for_foreignkey(db_field, request, **kwargs)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django allows any column by default, which would let a URL probe hidden ones."""
        names = {getattr(each, "parameter_name", each) for each in self.list_filter}
        return lookup in self.lookups or lookup in names or lookup.rpartition("__")[0] in names

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return _can(request, self.view_right)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return _can(request, self.add_right)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return _can(request, self.change_right)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any
    ) -> Any:
        form: Any = super().get_form(request, obj, change, **kwargs)
        act = act_of(request)
        form.request = request
        form.operation = lambda bound: (self.change if obj else self.add)(act, bound)
        if obj:
            # A new field, since the declared one is shared with every other request.
            form.base_fields["expected_version"] = forms.IntegerField(
                widget=forms.HiddenInput,
                required=False,
                initial=act.version_of(next(iter(self.streams(obj)))),
            )
        return form

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> Any:
        return self.model._default_manager.get(pk=form.instance.pk)

    def save_model(self, *args: Any, **kwargs: Any) -> None:
        """The operation has written the row."""

    def save_related(self, *args: Any, **kwargs: Any) -> None:
        """The operation has written the row."""

    def log_addition(self, *args: Any, **kwargs: Any) -> Any:
        """The ledger is the log. The admin's own would keep text past an erasure."""

    log_change = log_addition

    def history_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        record = self._record(request, object_id)
        self.log_reading(request, record)
        events = self.events_of(act_of(request), record)
        page = Paginator(events, 200).get_page(request.GET.get("page"))
        context = {"page": page, "happenings": self.history_entries(act_of(request), page)}
        return self.page(
            request, "admin/ledger_history.html", f"History: {record}", record, context
        )

    def render_change_form(  # type: ignore[override]
        self, request: HttpRequest, context: dict[str, Any], *, obj: Any = None, **kwargs: Any
    ) -> HttpResponse:
        context["steps"] = [
            s for s in self.steps if obj and _can(request, s.right) and s.applies(obj)
        ]
        context["shortcuts"] = self.shortcuts(act_of(request), obj) if obj else {}
        if obj and _can(request, Right.AUDIT) and (person := self.person_in(obj)):
            log = reverse("admin:accounts_access_changelist")
            context["shortcuts"]["Who looked, and why"] = f"{log}?subject={person}"
        self.log_reading(request, obj)
        context["hidden"] = [context["adminform"].form[name] for name in HIDDEN]
        return super().render_change_form(request, context, obj=obj, **kwargs)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {
            "steps": [step for step in self.list_steps if _can(request, step.right)],
            "notice": self.has_view_permission(request) and self.notice(act_of(request)),
            "title": str(self.opts.verbose_name_plural).capitalize(),
        }
        if self.has_view_permission(request):
            self.log_listing(request)
        return super().changelist_view(request, context | (extra_context or {}))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.step_view)
        return [
            *(path(f"do/{step.name}/", view, {"step": step}) for step in self.list_steps),
            *(path(f"<uuid:id>/do/{step.name}/", view, {"step": step}) for step in self.steps),
            *super().get_urls(),
        ]

    def step_view(
        self, request: HttpRequest, step: AdminAction, id: UUID | None = None
    ) -> HttpResponse:
        act = act_of(request)
        act.require(step.right)
        record = self._record(request, str(id)) if id else None
        form = step.form(posted(request))
        step.prepare(act, form)
        target, card = _target(act, step, record, form)
        confirmed = not step.target or request.POST.get("confirmed") == str(target)
        if confirmed and form.carry_out(lambda: step.run(act, record, form)):
            messages.success(request, step.done)
            listing = f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist"
            return redirect(url_of(record) if record else listing)
        cards = self.cards(act, record) if record else ()
        context = {"form": form, "step": step, "cards": cards, "target": target, "card": card}
        return self.page(request, "admin/ledger_step.html", step.label, record, context)

    def page(
        self, request: HttpRequest, template: str, title: str, record: Any, context: dict[str, Any]
    ) -> HttpResponse:
        frame = {"opts": self.opts, "title": title, "original": record}
        return render(request, template, self.admin_site.each_context(request) | frame | context)

    def _record(self, request: HttpRequest, object_id: str) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        record = self.get_object(request, object_id)
        if record is None:
            raise Http404
        return record


def _target(
    act: Act, step: AdminAction, record: Any, form: OperationForm
) -> tuple[UUID | None, str]:
    if step.target and form.is_bound and not form.errors:
        try:
            return step.target(act, record, form)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return None, ""


def _can(request: HttpRequest, right: Right | None) -> bool:
    return bool(right and request.user.is_authenticated and staff_member(request).can(right))
