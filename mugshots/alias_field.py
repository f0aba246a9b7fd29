from typing import Any

from django import forms

from mugshots.core import aliases


class AliasesField(forms.CharField):
    """Cleans to a list."""

    def __init__(self, **options: Any) -> None:
        super().__init__(
            required=False,
            max_length=50_000,
            widget=forms.Textarea({"rows": 4}),
            help_text="One alias or nickname a line.",
            **options,
        )

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return aliases.listed_in([super().clean(value)])
