from typing import Any

from django import forms


class LinesField(forms.CharField):
    """An optional list, typed with one entry on each line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 3}), **options)

    def clean(self, value: Any) -> list[str]:
        return super().clean(value).splitlines()
