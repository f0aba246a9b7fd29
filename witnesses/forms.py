"""Staff's forms. The witness's are in views/witness_forms.py."""

from typing import Any

from django import forms

from accounts.forms import OperationForm
from mugshots.core.marks import KINDS, PLACES
from mugshots.events import Mark
from mugshots.models import Booking
from retrieval.filters import SearchFilters
from witnesses.events import CaseDetails, WitnessDetails
from witnesses.models import Case, Witness
from witnesses.operations.drills import MAX_DELAY_SECONDS
from witnesses.terms import Finding


def _date_input() -> forms.DateInput:
    return forms.DateInput({"type": "date"}, "%Y-%m-%d")


class CaseForm(OperationForm, forms.ModelForm):
    class Meta:
        model = Case
        fields = tuple(CaseDetails.model_fields)
        widgets = {"occurred_on": _date_input(), "summary": forms.Textarea({"rows": 4})}


class WitnessForm(OperationForm, forms.ModelForm):
    class Meta:
        model = Witness
        fields = tuple(WitnessDetails.model_fields)


class FiltersForm(OperationForm):
    sex = forms.ChoiceField(choices=[("", "Any"), ("M", "Male"), ("F", "Female")], required=False)
    age_from = forms.IntegerField(
        label="Age at the incident, from", min_value=0, max_value=120, required=False
    )
    age_to = forms.IntegerField(label="Age, to", min_value=0, max_value=120, required=False)
    height_from = forms.IntegerField(
        label="Height in cm, from", min_value=50, max_value=250, required=False
    )
    height_to = forms.IntegerField(label="Height, to", min_value=50, max_value=250, required=False)
    booked_from = forms.DateField(widget=_date_input(), required=False)
    booked_to = forms.DateField(widget=_date_input(), required=False)
    marks = forms.MultipleChoiceField(
        label="Must have",
        choices=[
            (
                kind.capitalize(),
                [(f"{kind}:{place}", place or "anywhere") for place in ("", *PLACES)],
            )
            for kind in KINDS
        ],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="Leaves out only people whose marks were checked and who lack these.",
    )

    @classmethod
    def showing(cls, filters: SearchFilters) -> "FiltersForm":
        marks = [f"{mark.kind}:{mark.place}" for mark in filters.marks]
        return cls(initial=dict(filters) | {"marks": marks})

    def clean_marks(self) -> list[Mark]:
        pairs = (choice.split(":") for choice in self.cleaned_data["marks"])
        return [Mark(kind=kind, place=place) for kind, place in pairs]


class AdjudicationForm(OperationForm):
    finding = forms.TypedChoiceField(choices=Finding, coerce=Finding, widget=forms.RadioSelect)
    offender = forms.CharField(
        label="Booking number",
        required=False,
        help_text="Of the person this is about. Leave it empty if that is the person picked.",
    )
    basis = forms.CharField(max_length=2000, widget=forms.Textarea({"rows": 3}))
    independent = forms.BooleanField(
        label="The basis is independent of the pick",
        required=False,
        help_text="DNA or video is. A plea or a conviction that rested on the pick is not.",
    )

    def __init__(self, *args: Any, bookings: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._bookings = bookings

    def clean_offender(self) -> Any:
        if not (number := self.cleaned_data["offender"]):
            return None
        try:
            return self._bookings.get(booking_number=number).offender_id
        except Booking.DoesNotExist:
            raise forms.ValidationError("There is no booking with this number.") from None


class DrillForm(OperationForm):
    delay_seconds = forms.IntegerField(
        label="Delay before the description, in seconds",
        min_value=0,
        max_value=MAX_DELAY_SECONDS,
        initial=0,
    )
