from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse

from accounts.acts import Act
from accounts.roles import Right
from mugshots import queries
from mugshots.core.scale import LEVELS, OwnTerm
from mugshots.events.catalogue import CatalogueEntry
from mugshots.models import Feature
from mugshots.predictions.status import photo_model_status
from staff import catalogue_trials
from staff.admin.feature_forms import FeatureForm, PhrasesForm, SentenceForm, TermForm
from staff.catalogue_offer import offer_to
from staff.operations import catalogue
from web.admin.base import LedgerAdmin
from web.admin.forms import LedgerForm
from web.requests import View, act_of, posted
from witnesses.core.statements.vocabulary import default_terms


@admin.register(Feature)
class FeatureAdmin(LedgerAdmin):
    view_right = Right.READ_CATALOGUE
    add_right = change_right = Right.MANAGE_DEPARTMENT
    form = FeatureForm
    change_list_template = "admin/features/list.html"
    ordering = ("slot",)
    list_per_page = 200
    list_display = ("label", "group", "scale", "salient", "read_from_photos", "in_use")
    list_filter = ("group", "changeable", "salient", "retired")
    search_fields = ("key", "label", "question")
    fieldsets = (
        (None, {"fields": ("key", "label", "group", "question", "low", "high", "points")}),
        ("Use", {"fields": ("senseless_when", "changeable", "salient", "retired")}),
        ("Photo model", {"fields": ("low_phrases", "high_phrases", "usual_level", "phrases_off")}),
    )

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["key"] if obj else []

    def streams(self, record: Feature) -> Sequence[UUID]:
        return [queries.catalogue_stream(record.department_id)]

    @admin.display(description="From 1 to 5")
    def scale(self, feature: Feature) -> str:
        return " · ".join(feature.points) or f"{feature.low} … {feature.high}"

    @admin.display(description="Photo phrases")
    def read_from_photos(self, feature: Feature) -> str:
        return "Switched off" if feature.phrases_off else "Yes" if feature.low_phrases else "None"

    @admin.display(boolean=True)
    def in_use(self, feature: Feature) -> bool:
        return not feature.retired

    def add(self, act: Act, form: LedgerForm) -> UUID:
        feature = form.details(CatalogueEntry)
        catalogue.add_feature(act, feature=feature)
        return Feature.objects.get(department=act.department, key=feature.key).id

    def change(self, act: Act, form: LedgerForm) -> UUID:
        key, version = form.instance.key, form.seen_version
        catalogue.change_feature(act, key=key, expected_version=version, **form.arguments)
        return form.instance.pk

    def shortcuts(self, act: Act, record: Feature) -> dict[str, str]:
        pages = {"Photos at each end": "photos", "Statement words": "words"}
        return {
            label: reverse(f"admin:mugshots_feature_{name}", args=[record.id])
            for label, name in pages.items()
            if act.can(Right.MANAGE_DEPARTMENT)
        }

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        may_change = self.has_change_permission(request)
        offer = may_change and offer_to(act_of(request).department)
        return super().changelist_view(request, {"offer": offer, "may_change": may_change})

    def get_urls(self) -> list[URLPattern]:
        pages: dict[str, tuple[str, View]] = {
            "try": ("try/", self.try_view),
            "photos": ("<uuid:id>/photos/", self.photos_view),
            "words": ("<uuid:id>/words/", self.words_view),
        }
        own = [
            path(route, self.admin_site.admin_view(view), name=f"mugshots_feature_{name}")
            for name, (route, view) in pages.items()
        ]
        return [*own, *super().get_urls()]

    def photos_view(self, request: HttpRequest, id: UUID) -> HttpResponse:
        act = _manager(request)
        feature = self._record(request, str(id))
        entry = _entry(feature)
        version = act.version_of(self.streams(feature)[0])
        form = PhrasesForm(posted(request), initial={**dict(entry), "expected_version": version})
        if form.carry_out(
            lambda: catalogue.change_feature(
                act, key=feature.key, expected_version=form.seen_version, **form.arguments
            )
        ):
            messages.success(request, "Saved. The photos move once the photo model has caught up.")
            return redirect(request.path)
        ends = catalogue_trials.photos_at_ends(act.department, feature.slot)
        context = {
            "form": form,
            "status": photo_model_status(act.department, at=act.at),
            "ends": any(ends)
            and not entry.phrases_off
            and list(zip(map(entry.point_label, (LEVELS[0], LEVELS[-1])), ends, strict=True)),
            "among": catalogue_trials.AMONG_NEWEST,
        }
        title = f"{feature}: photos at each end"
        return self.page(request, "admin/features/photos.html", title, feature, context)

    def words_view(self, request: HttpRequest, id: UUID) -> HttpResponse:
        act = _manager(request)
        feature = self._record(request, str(id))
        entry = _entry(feature)
        trial = _trial(request, act)
        form = TermForm(None if "sentence" in request.POST else posted(request), entry=entry)
        wanted = "remove" not in request.POST
        if form.carry_out(
            lambda: catalogue.set_term(
                act, key=entry.key, term=form.details(OwnTerm), wanted=wanted
            )
        ):
            messages.success(request, "Saved. It applies to witness sessions that start from now.")
            return redirect(request.path)
        shipped = [t for t in default_terms() if t.feature == entry.key and t.value and t.words]
        context = {
            "form": form,
            "own": [(term, entry.point_label(term.value)) for term in entry.terms],
            "shipped": [(term, entry.point_label(term.value)) for term in shipped],
        }
        title = f"{feature}: statement words"
        return self.page(request, "admin/features/words.html", title, feature, context | trial)

    def try_view(self, request: HttpRequest) -> HttpResponse:
        context = _trial(request, _manager(request))
        return self.page(request, "admin/features/try.html", "Reading statements", None, context)


def _manager(request: HttpRequest) -> Act:
    act = act_of(request)
    act.require(Right.MANAGE_DEPARTMENT)
    return act


def _entry(feature: Feature) -> CatalogueEntry:
    return queries.current_catalogue(feature.department_id).entries[feature.key]


def _trial(request: HttpRequest, act: Act) -> dict[str, Any]:
    """By POST, since a sentence may be a real witness's and addresses are logged."""
    form = SentenceForm(request.POST if "sentence" in request.POST else None)
    if not form.is_valid():
        return {"trial": form}
    current = queries.current_catalogue(act.department.id)
    readings = catalogue_trials.read_sentence(current, form.cleaned_data["sentence"])
    return {"trial": form, "readings": readings}
