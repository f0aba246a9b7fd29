from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import admin
from django.db.models import QuerySet

from accounts.acts import Act
from accounts.roles import Right
from ledger.validation import in_words
from mugshots.queries import current_catalogue
from retrieval import forms, queries
from retrieval.feature_sets import labelled
from retrieval.models import BUILT_IN, FeatureSet, ModelVersion
from web.admin.base import AdminAction, LedgerAdmin

HELD = " An analyst chose it, so the nightly run leaves it alone."


def tuning_action(name: str, kind: type[forms.TuningForm]) -> AdminAction:
    def save(act: Act, record: FeatureSet | None, form: Any) -> UUID:
        form.earlier = record
        return form.save(act)

    return AdminAction(
        name,
        kind.title,
        Right.TUNE,
        save,
        kind,
        explanation=kind.explanation,
        prepare=lambda act, form: form.offer(act),
        done=kind.done,
    )


RELEASE = tuning_action("release", forms.ReleaseForm)


class RankingAdmin(LedgerAdmin):
    view_right = Right.ANALYSE

    def streams(self, record: Any) -> Sequence[UUID]:
        return [record.id, queries.ranking_stream(record.department_id)]


@admin.register(ModelVersion)
class ModelVersionAdmin(RankingAdmin):
    list_display = fields = readonly_fields = ("name", "created_at", "trial", "fitted_on")
    list_steps = (tuning_action("choose", forms.RankerForm), RELEASE)

    def scope(self, act: Act, records: QuerySet) -> QuerySet:
        return super().scope(act, records).defer("data")

    def notice(self, act: Act) -> str:
        state = queries.ranking_state(act.department.id)
        return f"In force: {BUILT_IN.get(state.model, state.model)}.{HELD * state.model_held}"

    def trial(self, model: ModelVersion) -> str:
        if "challenger_mean_rank" not in model.evidence:
            return "None: it only adds the photo model to the ranker before it"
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
    fields = readonly_fields = ("created_at", "asks", "reason", "known_targets")
    steps = (tuning_action("restore", forms.RestoreForm),)
    list_steps = (tuning_action("constrain", forms.ConstraintsForm), RELEASE)

    def notice(self, act: Act) -> str:
        department = act.department
        selected = labelled(current_catalogue(department.id), queries.selected_features(department))
        return f"In force: {selected}.{HELD * queries.ranking_state(department.id).set_held}"

    def asks(self, feature_set: FeatureSet) -> str:
        return labelled(current_catalogue(feature_set.department_id), feature_set.features)
