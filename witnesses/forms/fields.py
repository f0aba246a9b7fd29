"""Fields and bases that several of the desk's forms share."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from mugshots.core.scale import LEVELS
from mugshots.events.catalogue import CatalogueEntry
from web.forms import OperationForm
from witnesses.limits import PARAGRAPH
from witnesses.models import Case

UNKNOWN = "unknown"


def date_input() -> forms.DateInput:
    return forms.DateInput({"type": "date"}, "%Y-%m-%d")


def paragraph(**options: Any) -> forms.CharField:
    return forms.CharField(max_length=PARAGRAPH, widget=forms.Textarea({"rows": 3}), **options)


def yes_or_no(label: str, **options: Any) -> forms.TypedChoiceField:
    """Unlike a checkbox, it cannot be answered by overlooking it."""
    return forms.TypedChoiceField(
        label=label,
        choices=[("yes", "Yes"), ("no", "No")],
        coerce=lambda choice: choice == "yes",
        widget=forms.RadioSelect,
        **options,
    )


class InCaseForm(OperationForm):
    def __init__(self, *args: Any, case: Case, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.case = case


class PerpetratorForm(InCaseForm):
    """It asks which perpetrator only if the case has several."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(role.number, role.title) for role in self.case.perpetrators.order_by("number")]
        if len(choices) > 1:
            self.fields["perpetrator"] = forms.TypedChoiceField(
                label="Which perpetrator is this about?",
                choices=choices,
                coerce=int,
                widget=forms.RadioSelect,
            )
            self.order_fields(["perpetrator"])


class ScaleSelect(forms.Select):
    """Django's own renders three templates for each option, and these forms have 630 options."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        options = format_html_join(
            "",
            '<option value="{}"{}>{}</option>',
            ((key, " selected" * (str(key) == str(value)), label) for key, label in self.choices),
        )
        return format_html('<select name="{}"{}>{}</select>', name, flatatt(attrs or {}), options)


class ScalesForm(OperationForm):
    """One optional field for each feature, after the form's own."""

    unknown_label = "Don’t know"

    def __init__(self, *args: Any, features: Iterable[CatalogueEntry], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for entry in features:
            points = zip(LEVELS, entry.point_words, strict=True)
            levels = [(level, f"{level} {words}".strip()) for level, words in points]
            self.fields[f"feature:{entry.key}"] = forms.ChoiceField(
                label=entry.label,
                choices=[("", "–"), *levels, (UNKNOWN, self.unknown_label)],
                required=False,
                widget=ScaleSelect,
            )

    @property
    def scales(self) -> dict[str, int | None]:
        return {
            name.removeprefix("feature:"): None if value == UNKNOWN else int(value)
            for name, value in self.cleaned_data.items()
            if name.startswith("feature:") and value
        }


class LinesField(forms.CharField):
    """An optional list, typed with one entry on each line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 3}), **options)

    def clean(self, value: Any) -> list[str]:
        return super().clean(value).splitlines()
