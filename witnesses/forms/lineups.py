from typing import Any
from uuid import UUID

from django import forms

from web.forms import OperationForm
from witnesses.forms.fields import paragraph
from witnesses.forms.sessions import ConditionsForm
from witnesses.forms.suspects import suspect_choices, with_face
from witnesses.limits import PERCENT, SECONDS_TO_DECIDE
from witnesses.models import Case
from witnesses.terms import Verdict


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


class LineupForm(OperationForm):
    suspect = forms.TypedChoiceField(coerce=UUID, widget=forms.RadioSelect)
    grounds = paragraph(
        label="Grounds for a lineup",
        help_text="The evidence that links this person to the offence.",
    )
    independent = forms.BooleanField(
        label="These grounds are independent of any witness’s pick", required=False
    )

    def __init__(self, *args: Any, case: Case, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(id, with_face(person)) for id, person in suspect_choices(case)]
        self.fields["suspect"].choices = choices  # type: ignore[attr-defined]
        if len(choices) == 1:
            self.initial["suspect"] = choices[0][0]


class SwapForm(OperationForm):
    photo = forms.UUIDField(widget=forms.HiddenInput)
