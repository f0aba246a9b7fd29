from django import forms
from django.utils.translation import gettext_lazy as _

from mugshots.core.scale import HIGHEST, LOWEST
from web.forms import OperationForm
from witnesses.forms.fields import UNKNOWN
from witnesses.limits import CODE_LENGTH, LONG_TEXT, PARAGRAPH, PERCENT
from witnesses.terms import Then, Verdict


class CodeForm(OperationForm):
    code = forms.CharField(
        label=_("Code from the officer"),
        max_length=CODE_LENGTH,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters"}),
    )


class StatementForm(OperationForm):
    text = forms.CharField(
        label=_("What do you remember about how they looked?"),
        max_length=LONG_TEXT,
        widget=forms.Textarea({"rows": 7, "autocomplete": "off"}),
        error_messages={"required": _("Write what you remember, even if it is only a little.")},
    )


class InstructionsForm(OperationForm):
    version = forms.IntegerField()
    language = forms.CharField(required=False, empty_value=None)


class LanguageForm(OperationForm):
    language = forms.CharField()


class AnswerForm(OperationForm):
    feature = forms.CharField(strip=False)
    value = forms.TypedChoiceField(
        choices=[(choice, choice) for choice in (*range(LOWEST, HIGHEST + 1), UNKNOWN)],
        coerce=lambda choice: None if choice == UNKNOWN else int(choice),
        error_messages=dict.fromkeys(
            ("required", "invalid_choice"), _("Choose a number from 1 to 5, or “I don’t know”.")
        ),
    )
    certain = forms.BooleanField(required=False)


class Places(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        """The operation knows which places the page has."""
        return True


class PageForm(OperationForm):
    """One button is pressed: it sends `verdict`, `then` or `picked`."""

    number = forms.IntegerField()
    verdict = forms.TypedChoiceField(
        choices=Verdict, coerce=Verdict, required=False, empty_value=Verdict.UNANSWERED
    )
    then = forms.TypedChoiceField(
        choices=Then, coerce=Then, required=False, empty_value=Then.CONTINUE
    )
    picked = forms.IntegerField(required=False)
    similar = Places(coerce=int, required=False)


class UnsentForm(OperationForm):
    """Each screen sends the fields that it has: an addition, a certainty, or a page's ticks."""

    text = forms.CharField(max_length=LONG_TEXT, required=False)
    answered = forms.CharField(strip=False, required=False)
    certain = forms.BooleanField(required=False)
    number = forms.IntegerField(required=False)
    similar = Places(coerce=int, required=False)
    among = Places(coerce=int, required=False)


class ConfidenceForm(OperationForm):
    words = forms.CharField(
        label=_("In your own words, how sure are you?"),
        max_length=PARAGRAPH,
        widget=forms.Textarea({"rows": 3, "autocomplete": "off"}),
        error_messages={"required": _("Say how sure you are, even in a word or two.")},
    )
    # No slider and no default: either would suggest an answer.
    percent = forms.IntegerField(
        label=_("And as a number from 0 to 100?"),
        help_text=_("0 means not sure at all. 100 means completely sure."),
        **PERCENT,
        widget=forms.NumberInput({"inputmode": "numeric", "autocomplete": "off"}),
        error_messages=dict.fromkeys(
            ("required", "invalid", "min_value", "max_value"),
            _("Write a whole number from 0 to 100."),
        ),
    )
