from collections.abc import Callable
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django import forms

from ledger.refusals import Forbidden, Refusal
from ledger.registry import Value
from ledger.validation import REASON_LENGTH
from web.requests import KEY_FIELD

V = TypeVar("V", bound=Value)


class OperationForm(forms.Form):
    """A form that ends in an operation. Sending it twice does the operation once."""

    request_key = forms.CharField(widget=forms.HiddenInput, required=False, initial=uuid4)
    expected_version = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    def carry_out(self, operation: Callable[[], UUID | None]) -> UUID | None:
        """None if it was refused. The form then shows why, and keeps what was typed."""
        if self.is_bound and not self.errors:
            try:
                return operation()
            except Forbidden:
                raise
            except Refusal as refusal:
                self.add_error(
                    refusal.field if refusal.field in self.fields else None, str(refusal)
                )
                # Having read the message, the user may well mean to send it after all.
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data[KEY_FIELD] = str(uuid4())
        return None

    def details(self, kind: type[V]) -> V:
        return kind(**{k: v for k, v in self.cleaned_data.items() if k in kind.model_fields})

    @property
    def arguments(self) -> dict[str, Any]:
        """For a form whose fields are named as its operation's arguments are."""
        return {k: v for k, v in self.cleaned_data.items() if k not in OperationForm.base_fields}

    @property
    def seen_version(self) -> int | None:
        return self.cleaned_data["expected_version"]


class ReasonForm(OperationForm):
    reason = forms.CharField(max_length=REASON_LENGTH, widget=forms.Textarea({"rows": 3}))


class NewPasswordForm(OperationForm):
    password = forms.CharField(
        label="New password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="At least 12 characters, and nothing like the username.",
    )
