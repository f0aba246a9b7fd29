from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import QuerySet

from accounts.acts import Act
from accounts.admin.base import LedgerAdmin, Step
from accounts.forms import OperationForm, ReasonForm
from accounts.roles import Right
from ledger.validation import in_words
from mugshots.queries import current_catalogue
from retrieval import operations, queries
from retrieval.models import BUILT_IN, FeatureSet, ModelVersion

HELD = " An analyst chose it, so the nightly run leaves it alone."
HOLDS = "Your choice holds until someone hands it back to the nightly run."


class RankerForm(ReasonForm):
    name = forms.ChoiceField(label="Ranker", widget=forms.RadioSelect)
    field_order = ("name", "reason")


def _offer_rankers(act: Act, form: Any) -> None:
    stored = ModelVersion.objects.filter(department=act.department).order_by("-position")
    form.fields["name"].choices = [*BUILT_IN.items(), *stored.values_list("name", "name")]
    form.initial["name"] = queries.ranking_state(act.department.id).model


class ConstraintsForm(OperationForm):
    pinned = forms.MultipleChoiceField(
        label="Always ask first", required=False, widget=forms.CheckboxSelectMultiple
    )
    excluded = forms.MultipleChoiceField(
        label="Never select, and ask last", required=False, widget=forms.CheckboxSelectMultiple
    )


def _offer_features(act: Act, form: Any) -> None:
    catalogue, state = (
        current_catalogue(act.department.id),
        queries.ranking_state(act.department.id),
    )
    for name in ("pinned", "excluded"):
        form.fields[name].choices = [
            (key, catalogue.entries[key].label) for key in catalogue.in_use
        ]
        form.initial[name] = getattr(state, name)


RELEASE = Step(
    "release",
    "Hand back to the nightly run",
    Right.TUNE,
    lambda act, _, form: operations.release_holds(act),
    explanation="The nightly run may then change both the ranker and the selected set.",
)


class RankingAdmin(LedgerAdmin):
    view_right = Right.ANALYSE

    def streams(self, record: Any) -> Sequence[UUID]:
        return [record.id, queries.ranking_stream(record.department_id)]


@admin.register(ModelVersion)
class ModelVersionAdmin(RankingAdmin):
    list_display = fields = readonly_fields = ("name", "created_at", "trial", "fitted_on")
    list_steps = (
        Step(
            "choose",
            "Choose the ranker",
            Right.TUNE,
            lambda act, _, form: operations.choose_ranker(act, **form.arguments),
            RankerForm,
            explanation=HOLDS,
            prepare=_offer_rankers,
        ),
        RELEASE,
    )

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return super().scope(act, records).defer("data")

    def notice(self, act: Act) -> str:
        state = queries.ranking_state(act.department.id)
        return f"In force: {BUILT_IN.get(state.model, state.model)}.{HELD * state.model_held}"

    def trial(self, model: ModelVersion) -> str:
        return (
            "Mean rank {challenger_mean_rank:.1f} against {holder_mean_rank:.1f}, "
            "on {targets} held-out targets".format(**model.evidence)
        )

    def fitted_on(self, model: ModelVersion) -> str:
        return ", ".join(
            f"{n:,} {in_words((kind,))}" for kind, n in model.evidence["basis"].items()
        )


@admin.register(FeatureSet)
class FeatureSetAdmin(RankingAdmin):
    list_display = ("__str__", "created_at", "asks", "reason")
    fields = readonly_fields = ("created_at", "asks", "method", "reason", "targets")
    steps = (
        Step(
            "restore",
            "Go back to this set",
            Right.TUNE,
            lambda act, earlier, form: operations.restore_set(
                act, feature_set=earlier.id, **form.arguments
            ),
            ReasonForm,
            explanation=HOLDS,
        ),
    )
    list_steps = (
        Step(
            "constrain",
            "Pin or exclude features",
            Right.TUNE,
            lambda act, _, form: operations.constrain_features(act, **form.arguments),
            ConstraintsForm,
            prepare=_offer_features,
        ),
        RELEASE,
    )

    def notice(self, act: Act) -> str:
        selected = in_words(tuple(queries.selected_features(act.department)))
        return f"In force: {selected}.{HELD * queries.ranking_state(act.department.id).set_held}"

    def asks(self, feature_set: FeatureSet) -> str:
        return in_words(tuple(feature_set.features))
