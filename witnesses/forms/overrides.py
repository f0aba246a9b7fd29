from django import forms

from web.forms import OperationForm
from witnesses.forms.fields import paragraph, yes_or_no
from witnesses.terms import Waiver


class LineupOverrideForm(OperationForm):
    reason = paragraph(help_text="It appears in the disclosure pack.")


class ViewingOverrideForm(LineupOverrideForm):
    field_order = ("allow",)
    allow = forms.ChoiceField(
        label="What should be allowed?",
        widget=forms.RadioSelect,
        choices=[
            (Waiver.VIEWING, Waiver.VIEWING.label),
            (Waiver.REPEAT, "A viewing that may include people whom this witness has seen before"),
        ],
    )


class DecisionForm(OperationForm):
    granted = yes_or_no("Do you grant it?")
    reason = paragraph(label="Your reason", help_text="It appears in the disclosure pack.")
