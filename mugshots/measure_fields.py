"""Form fields that show a height or weight in the department's units, and read it in any."""

from contextlib import suppress
from math import ceil, floor
from typing import Any, Literal

from django import forms

from accounts import customs
from accounts.customs import INCH
from mugshots.importing import measures


class _Measure(forms.Field):
    example: int
    # What was shown, and the value behind it. Left as it is, it must not be rounded a second time.
    stored: tuple[str, int | None] = ("", None)

    def __init__(self, *, end: Literal["from", "to", ""] = "", **kwargs: Any) -> None:
        """An `end` of a range reaches to every stored value that reads the same."""
        kwargs.setdefault("required", False)
        super().__init__(**kwargs)
        self.end = end

    def shown(self, value: int) -> str:
        raise NotImplementedError

    def read(self, text: str) -> int:
        raise NotImplementedError

    def prepare_value(self, value: Any) -> Any:
        return self.shown(value) if isinstance(value, int) else value

    def to_python(self, value: Any) -> int | None:
        if not (text := str(value or "").strip()):
            return None
        if text == self.stored[0]:
            return self.stored[1]
        with suppress(ValueError):
            if len(text) <= 30:
                return self.read(text)
        raise forms.ValidationError(f"Write it as in {self.shown(self.example)}.")


class HeightField(_Measure):
    """Cleans to centimetres."""

    example = 180

    def shown(self, value: int) -> str:
        return customs.current().height(value)

    def read(self, text: str) -> int:
        cm, metric = measures.height(text, not customs.current().imperial)
        if metric or not self.end:
            return cm
        inches = round(cm / INCH)
        return ceil((inches - 0.5) * INCH) if self.end == "from" else floor((inches + 0.5) * INCH)


class WeightField(_Measure):
    """Cleans to kilograms. A bare number is in the department's unit."""

    example = 82

    def shown(self, value: int) -> str:
        return customs.current().weight(value)

    def read(self, text: str) -> int:
        return measures.weight(text, _usual_unit())

    @staticmethod
    def pounds(text: str) -> int | None:
        """For text that this field has accepted. None if it was in kilograms."""
        value, unit = measures.mass(text.strip())
        return round(value) if (unit or _usual_unit()) == "lb" else None


def _usual_unit() -> measures.WeightUnit:
    return "lb" if customs.current().imperial else "kg"
