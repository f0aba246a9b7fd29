from dataclasses import replace
from typing import Any
from uuid import UUID

from django import forms

from accounts.acts import Act
from accounts.models import User
from accounts.roles import Right
from web.forms import OperationForm
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.forms.fields import date_input, paragraph, yes_or_no
from witnesses.forms.suspects import suspect_choices, with_face
from witnesses.models import Case, Perpetrator, Witness
from witnesses.terms import Waiver


class CaseForm(OperationForm, forms.ModelForm):
    officers = forms.TypedMultipleChoiceField(
        label="Assigned officers", coerce=UUID, required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Case
        fields = (*CaseDetails.model_fields, "officers", "restricted")
        help_texts = {"occurred_time": "If it is known."}
        widgets = {
            "occurred_on": date_input(),
            "occurred_time": forms.TimeInput({"type": "time"}, "%H:%M"),
            "summary": forms.Textarea({"rows": 3}),
        }

    def __init__(self, *args: Any, act: Act, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        assigned = self.instance.officers or ()
        self.fields["officers"].choices = [  # type: ignore[attr-defined]
            (user.id, user.full_name or user.username)
            for user in User.objects.filter(department=act.department).order_by("username")
            if user.can(Right.WORK_CASES) or user.id in assigned
        ]

    @property
    def arguments(self) -> dict[str, Any]:
        staffing = {name: self.cleaned_data[name] for name in ("officers", "restricted")}
        return {"details": self.details(CaseDetails), **staffing}


class WitnessForm(OperationForm, forms.ModelForm):
    class Meta:
        model = Witness
        fields = tuple(WitnessDetails.model_fields)
        help_texts = {"language": "Of their screens and instructions."}


class LabelForm(OperationForm, forms.ModelForm):
    class Meta:
        model = Perpetrator
        fields = ("label",)


class OverrideForm(OperationForm):
    allow = forms.ChoiceField(label="What should be allowed?", widget=forms.RadioSelect)
    reason = paragraph(help_text="It appears in the disclosure pack.")

    def __init__(self, *args: Any, case: Case, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["allow"].choices = [  # type: ignore[attr-defined]
            (Waiver.VIEWING, Waiver.VIEWING.label),
            (Waiver.REPEAT, "A viewing that may include people whom this witness has seen before"),
            *(
                (f"{kind}:{id}", with_face(replace(person, name=f"{wording} {person.name}")))
                for id, person in suspect_choices(case)
                for kind, wording in (
                    (Waiver.REPEAT, "A lineup that shows again"),
                    (Waiver.UNLIKE, "A lineup whose fillers differ plainly from"),
                )
            ),
        ]

    @property
    def arguments(self) -> dict[str, Any]:
        kind, _, suspect = self.cleaned_data["allow"].partition(":")
        reason = self.cleaned_data["reason"]
        return {"kind": kind, "suspect": UUID(suspect) if suspect else None, "reason": reason}


class DecisionForm(OperationForm):
    granted = yes_or_no("Do you grant it?")
    reason = paragraph(label="Your reason", help_text="It appears in the disclosure pack.")
