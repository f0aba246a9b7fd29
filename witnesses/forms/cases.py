from typing import Any
from uuid import UUID

from django import forms

from accounts.acts import Act
from accounts.models import User
from accounts.roles import Right
from web.forms import OperationForm
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.forms.fields import date_input
from witnesses.models import Case, Perpetrator, Witness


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
