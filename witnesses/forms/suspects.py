from django import forms

from mugshots.images import FORMAT_NAMES
from mugshots.models import Sex
from web.forms import OperationForm
from witnesses.forms.fields import PerpetratorForm, ScalesForm, paragraph
from witnesses.forms.people import BookingNumberForm


class SuspectForm(BookingNumberForm, PerpetratorForm):
    grounds = paragraph(label="Grounds for suspicion")
    offender = forms.CharField(
        label="Booking number",
        required=False,
        help_text="Of any of their bookings. You will be shown who it is before anything is saved.",
    )
    name = forms.CharField(
        label="Or, if they were never booked: name", max_length=200, required=False
    )
    sex = forms.ChoiceField(choices=[("", "Not recorded"), *Sex.choices], required=False)
    file = forms.FileField(
        label="Photo",
        required=False,
        help_text="You will crop it next. It belongs to this case alone, and is never searched. "
        "Match the gallery’s background, or it will stand out in a lineup.",
    )


class ReplacementForm(OperationForm):
    file = forms.FileField(label="New photo", help_text=f"{FORMAT_NAMES}. You will crop it next.")
    reason = paragraph(help_text="It appears in the disclosure pack.")


class RatingForm(ScalesForm):
    unknown_label = "Not visible"
