from typing import Any

from django import forms

from accounts.acts import Act
from accounts.forms import OperationForm
from accounts.roles import Right


class PackForm(OperationForm):
    redacted = forms.BooleanField(
        label="Hide the witnesses’ names and contact details",
        required=False,
        help_text="Read the result: free text can identify someone without naming them.",
    )
    order = forms.CharField(
        label="Order to disclose sealed photos",
        max_length=200,
        required=False,
        help_text="Its reference, if there is one. Without it, a sealed photo is a placeholder.",
    )

    def __init__(self, *args: Any, act: Act, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not act.can(Right.SEAL):
            del self.fields["order"]
