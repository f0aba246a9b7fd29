from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth.forms import PasswordChangeForm

from accounts.forms import OperationForm
from accounts.models import User
from accounts.operations.tokens import LONGEST_TOKEN_LIFE
from accounts.roles import Right


class PasswordForm(forms.Form):
    username = forms.CharField(
        max_length=150,
        widget=forms.TextInput(
            {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}
        ),
    )
    password = forms.CharField(
        max_length=1000,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


class CodeForm(forms.Form):
    code = forms.CharField(max_length=40, widget=forms.TextInput({"autocomplete": "one-time-code"}))


class OwnPasswordForm(OperationForm, PasswordChangeForm):
    def clean_old_password(self) -> str:
        """Through `authenticate`, so that guesses here count towards the lockout too."""
        password = self.cleaned_data["old_password"]
        if not authenticate(username=self.user.username, password=password):
            raise forms.ValidationError(self.error_messages["password_incorrect"])
        return password


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=100)
    rights = forms.MultipleChoiceField(label="It may", widget=forms.CheckboxSelectMultiple)
    read_only = forms.BooleanField(label="Read only", required=False, initial=True)
    days = forms.IntegerField(
        label="Days until it expires", min_value=1, max_value=LONGEST_TOKEN_LIFE.days, initial=30
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        rights: Any = self.fields["rights"]
        rights.choices = [(right.name, right.value) for right in Right if user.can(right)]
