from django import forms

from web.forms import OperationForm
from witnesses.forms.fields import paragraph
from witnesses.forms.sessions import ConditionsForm
from witnesses.limits import PERCENT, SECONDS_TO_DECIDE
from witnesses.terms import Verdict


class AssignForm(OperationForm):
    officer = forms.UUIDField(error_messages={"required": "Choose an officer."})


class StartLineupForm(ConditionsForm):
    on_paper = forms.BooleanField(
        label="Print it instead of using a screen",
        required=False,
        help_text="From then on, the witness counts as having seen these people.",
    )


def _written_time(label: str) -> forms.DateTimeField:
    return forms.DateTimeField(
        label=label,
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        help_text="Leave it empty only if the form has none. The record will then say so.",
    )


class PaperResultForm(OperationForm):
    instructed = forms.BooleanField(
        label="The witness signed the instructions before seeing any photo", required=False
    )
    instructed_at = _written_time("Date and time written under the instructions")
    verdict = forms.ChoiceField(
        label="Their answer",
        choices=[(v, v.label) for v in (Verdict.PICKED, Verdict.NONE, Verdict.CANNOT_SAY)],
        widget=forms.RadioSelect,
    )
    picked = forms.IntegerField(label="Number of the photo, if they picked one", required=False)
    words = paragraph(label="How sure they are, in their own words")
    percent = forms.IntegerField(label="And from 0 to 100", **PERCENT)
    answered_at = _written_time("Date and time written under the answer")
    seconds = forms.IntegerField(
        label="Seconds taken, if timed", required=False, **SECONDS_TO_DECIDE
    )
