from django import forms

from witnesses.forms.fields import (
    BookingNumberForm,
    paragraph,
)
from witnesses.terms import Finding


class AdjudicationForm(BookingNumberForm):
    finding = forms.TypedChoiceField(choices=Finding, coerce=Finding, widget=forms.RadioSelect)
    offender = forms.CharField(
        label="Booking number",
        required=False,
        help_text="Of the person this is about. Leave it empty for the person picked "
        "in a viewing, or the suspect of a lineup.",
    )
    basis = paragraph()
    independent = forms.BooleanField(
        label="The basis is independent of the pick",
        required=False,
        help_text="DNA or video is. A plea or a conviction that rested on the pick is not.",
    )
    everywhere = forms.BooleanField(
        label="Record a confirmation for every ended session about this perpetrator",
        required=False,
        help_text="The basis must then be independent, or not, of all their picks alike.",
    )
