"""The forms that change what is in force. The dashboards and the admin share them."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms

from accounts.acts import Act
from mugshots.queries import current_catalogue
from retrieval import operations, queries
from retrieval.feature_sets import Conflicts, restoration
from retrieval.models import BUILT_IN, FeatureSet, ModelVersion
from web.forms import OperationForm, ReasonForm

HOLDS = "Your choice holds until someone hands it back to the nightly run."


class TuningForm(OperationForm):
    title: str
    explanation: str
    operation: Callable[..., UUID]
    done = "Saved. It applies from the next witness on."
    fields: dict[str, Any]

    def offer(self, act: Act) -> None:
        """Fill in what depends on the department, with the version that the user then sees."""
        self.initial["expected_version"] = act.version_of(queries.ranking_stream(act.department.id))

    def save(self, act: Act) -> UUID:
        return self.operation(act, **self.arguments, expected_version=self.seen_version)


class RankerForm(TuningForm, ReasonForm):
    operation = staticmethod(operations.choose_ranker)
    title = "Choose the ranker"
    explanation = f"The ranker puts the photos in order for a witness. {HOLDS}"

    name = forms.ChoiceField(label="Ranker", widget=forms.RadioSelect)
    field_order = ("name", "reason")

    def offer(self, act: Act) -> None:
        super().offer(act)
        department = act.department
        stored = ModelVersion.objects.filter(department=department).order_by("-position")
        self.fields["name"].choices = [
            *BUILT_IN.items(),
            *(
                (name, f"{name}, learned on {department.customs.day(department.day_of(at))}")
                for name, at in stored.values_list("name", "created_at")
            ),
        ]
        self.initial["name"] = queries.ranking_state(act.department.id).model


class ConstraintsForm(TuningForm):
    operation = staticmethod(operations.constrain_features)
    title = "Pin or exclude features"
    explanation = (
        "It takes effect for the next witness. If you exclude a selected feature, the first free "
        "one in the catalogue takes its place."
    )

    pinned = forms.MultipleChoiceField(
        label="Pin: always ask first", required=False, widget=forms.CheckboxSelectMultiple
    )
    excluded = forms.MultipleChoiceField(
        label="Exclude: never select, and ask last",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def offer(self, act: Act) -> None:
        super().offer(act)
        department = act.department.id
        catalogue, state = current_catalogue(department), queries.ranking_state(department)
        choices = [(key, catalogue.entries[key].label) for key in catalogue.in_use]
        for name in ("pinned", "excluded"):
            self.fields[name].choices = choices
            self.initial[name] = getattr(state, name)


class RestoreForm(TuningForm, ReasonForm):
    title = "Go back to this set"
    explanation = HOLDS

    conflicts = forms.ChoiceField(
        label="If it no longer fits",
        choices=Conflicts.choices,
        required=False,
        widget=forms.RadioSelect,
    )
    field_order = ("conflicts", "reason")
    earlier: FeatureSet

    def offer_outcomes(self, act: Act) -> None:
        """Ask only if the set no longer fits, and say what each answer would put in force."""
        adapted, lifted = (
            restoration(act.department, self.earlier, lift=lift) for lift in (False, True)
        )
        field = self.fields["conflicts"]
        if not adapted.changes:
            field.widget = forms.HiddenInput()
            return
        field.label, field.required = f"{self.earlier} no longer fits. What should happen?", True
        if lifted.changes == adapted.changes:
            field.choices = [(Conflicts.ADAPT, f"Put it in force {adapted.changes}")]
        else:
            field.choices = [
                (choice, f"{choice.label}: {self.earlier} {outcome.changes or 'as it was'}")
                for choice, outcome in ((Conflicts.LIFT, lifted), (Conflicts.ADAPT, adapted))
            ]

    def save(self, act: Act) -> UUID:
        return operations.restore_set(
            act, feature_set=self.earlier.id, **self.arguments, expected_version=self.seen_version
        )


class ReleaseForm(TuningForm):
    operation = staticmethod(operations.release_holds)
    title = "Hand back to the nightly run"
    explanation = "The nightly run may then change both the ranker and the selected set."
    done = "The nightly run chooses the ranker and the selected set again."
