from typing import Any

from django import forms
from django.contrib.auth.forms import PasswordChangeForm
from django.utils import timezone

from accounts.models import CODE_LENGTH, PASSWORD_LENGTH, TOKEN_NAME_LENGTH, USERNAME_LENGTH, User
from accounts.operations.sign_ins import confirm_password
from accounts.operations.tokens import LONGEST_TOKEN_LIFE
from accounts.roles import Right
from ledger.refusals import Invalid
from web.forms import OperationForm


def _password(label: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "current-password"})
    return forms.CharField(label=label, max_length=PASSWORD_LENGTH, strip=False, widget=widget)


class PasswordForm(forms.Form):
    username = forms.CharField(
        max_length=USERNAME_LENGTH,
        widget=forms.TextInput(
            {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}
        ),
    )
    password = _password("Password")


class SecondFactorForm(forms.Form):
    code = forms.CharField(
        max_length=CODE_LENGTH, widget=forms.TextInput({"autocomplete": "one-time-code"})
    )


class OwnPasswordForm(OperationForm, PasswordChangeForm):
    def clean_old_password(self) -> str:
        return _confirmed(self.user, self.cleaned_data["old_password"])


class RenewalForm(OperationForm):
    password = _password("Your password")

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_password(self) -> str:
        return _confirmed(self.user, self.cleaned_data["password"])


class TokenForm(OperationForm):
    name = forms.CharField(label="What is it for?", max_length=TOKEN_NAME_LENGTH)
    rights = forms.MultipleChoiceField(label="It may", widget=forms.CheckboxSelectMultiple)
    read_only = forms.BooleanField(label="Read only", required=False, initial=True)
    days = forms.IntegerField(
        label="Days until it expires", min_value=1, max_value=LONGEST_TOKEN_LIFE.days, initial=30
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        rights: Any = self.fields["rights"]
        rights.choices = [(right.name, right.value) for right in Right if user.can(right)]


def _confirmed(user: User, password: str) -> str:
    try:
        confirm_password(user, password, at=timezone.now())
    except Invalid as refusal:
        raise forms.ValidationError(str(refusal)) from refusal
    return password
