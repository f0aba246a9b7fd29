from typing import Any

from django import forms

from accounts.acts import Act
from accounts.roles import Right
from web.forms import OperationForm
from witnesses.forms.fields import LinesField
from witnesses.limits import SHORT_TEXT


class PackForm(OperationForm):
    redacted = forms.BooleanField(
        label="Hide the witnesses’ names and contact details",
        required=False,
        help_text="You will read the typed text as it will go out, before the pack is made.",
    )
    order = forms.CharField(
        label="Order to disclose sealed photos",
        max_length=SHORT_TEXT,
        required=False,
        help_text="Its reference, if there is one. Without it, a sealed photo is a placeholder.",
    )

    hide = LinesField(
        label="More words to hide",
        help_text="One word or phrase on each line, such as a nickname or a place of work.",
    )
    # The digest of the redacted text that the officer has in front of them.
    reviewed = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, act: Act, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not act.can(Right.SEAL):
            del self.fields["order"]
