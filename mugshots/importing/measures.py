"""Heights and weights in any of their usual forms. An unreadable one raises ValueError."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from accounts.customs import INCH, POUND
from ledger.refusals import Invalid
from mugshots.core.limits import HEAVIEST_KG, LIGHTEST_KG

WeightUnit = Literal["kg", "lb"]
_NUMBER = r"(\d+(?:[.,]\d+)?(?:e\+0?\d)?)"
_QUOTES = str.maketrans("’‘′´`”“″–", "'''''\"\"\"-")
_INCHES = r"""(?:"|''|in|ins|inch|inches)"""
_FEET_AND_INCHES = re.compile(
    rf"([3-7])\s*(?:(?:'|ft|feet|foot)[\s.,-]*(?:{_NUMBER}\s*{_INCHES}?)?"
    rf"|[-/ ]\s*{_NUMBER}\s*{_INCHES}?)\.?"
)
_LENGTH = re.compile(rf"{_NUMBER}\s*(cms?|m|ft|feet|{_INCHES})?\.?")
_MASS = re.compile(rf"{_NUMBER}\s*(kgs?|kilos?|kilograms?|lbs?|pounds?|#)?\.?")
_STONES = re.compile(r"(\d+)\s*(?:st|stone)\s*(?:(\d+)\s*(?:lbs?)?)?")


@lru_cache(4096)
def height(text: str, in_cm: bool = False) -> tuple[int, bool]:
    """Centimetres, and whether it was given in metric units."""
    # ANSI/NIST writes 71 inches as N71.
    text = re.sub(r"^N(\d\d)$", r"\1 in", text)
    text = re.sub(r"^([12])\s*m\s*(\d\d)$", r"\1.\2", text.lower().translate(_QUOTES))
    if found := _FEET_AND_INCHES.fullmatch(text):
        inches = _number(found[2] or found[3] or "0")
        cm, metric = (int(found[1]) * 12 + inches) * INCH * (inches < 12), False
    elif found := _LENGTH.fullmatch(text):
        cm, metric = _length(_number(found[1]), found[2] or "", in_cm)
    else:
        raise ValueError
    if not 90 <= cm <= 250:
        raise ValueError
    return round(cm), metric


def joined(feet: str, inches: str) -> str:
    """One height from two columns. The first may be a whole height, and so may the second."""
    if not (feet and inches):
        return feet or inches
    found = re.fullmatch(rf"{_NUMBER}\s*(?:'|ft|feet)?\.?", feet.lower().translate(_QUOTES))
    if not found or (whole := _number(found[1])) not in range(8):
        return feet
    is_total = re.match(r"[3-9]\d", inches) and int(inches[:2]) // 12 == whole
    return inches if is_total or not whole else f"{whole:.0f}'{inches}"


def _length(value: float, unit: str, in_cm: bool) -> tuple[float, bool]:
    if unit == "m" or (not unit and value < 2.6):
        return value * 100, True
    if unit.startswith("cm") or (not unit and (100 <= value <= 250 or in_cm)):
        return value, True
    if unit in ("ft", "feet") or (not unit and value in (4, 5, 6, 7)):
        # 5.11 may be five feet eleven or a decimal, so only whole feet are taken.
        return value * 12 * INCH * value.is_integer(), False
    if not unit and value >= 300:
        feet, inches = divmod(value, 100)
        return (feet * 12 + inches) * INCH * (inches < 12), False
    return value * INCH, False


@lru_cache(4096)
def mass(text: str) -> tuple[float, WeightUnit | None]:
    if found := _STONES.fullmatch(text.lower()):
        return int(found[1]) * 14 + int(found[2] or 0), "lb"
    if found := _MASS.fullmatch(text.lower()):
        return _number(found[1]), ("kg" if found[2][0] == "k" else "lb") if found[2] else None
    raise ValueError


def weight(text: str, usual: WeightUnit | None) -> int:
    value, unit = mass(text)
    kilograms = value * (POUND if (unit or usual) == "lb" else 1)
    if not LIGHTEST_KG <= kilograms <= HEAVIEST_KG:
        raise ValueError
    return round(kilograms)


@dataclass
class WeightClues:
    """What a file says about the unit of weights that are bare numbers."""

    header: str
    bare: int = 0
    total: float = 0
    example: tuple[int, str] = (0, "")
    # Heights and marked weights in metric units, less those in imperial ones.
    metric: int = 0

    def note(self, row: int, weight_text: str, height_text: str) -> None:
        try:
            value, unit = mass(weight_text)
            if unit:
                self.metric += 1 if unit == "kg" else -1
            elif LIGHTEST_KG <= value <= HEAVIEST_KG / POUND:
                self.bare, self.total = self.bare + 1, self.total + value
                self.example = self.example if self.example[0] else (row, weight_text)
            self.metric += 1 if height(height_text)[1] else -1
        except ValueError:
            pass  # The row's own reading flags it.

    def verdict(self) -> WeightUnit | None:
        # Field 2.029 of ANSI/NIST is in pounds.
        if stated := re.search(r"(kg|kilo)|lb|pound|^2\.029$", self.header.lower()):
            return "kg" if stated[1] else "lb"
        if not self.bare:
            return None
        mean = self.total / self.bare
        # Adults average about 80 kg, or 175 lb.
        by_size: WeightUnit | None = "kg" if mean < 95 else "lb" if mean > 135 else None
        by_company: WeightUnit | None = "kg" if self.metric > 0 else "lb" if self.metric else None
        if by_size and (self.bare >= 5 or by_company in (None, by_size)):
            return by_size
        if by_company and not by_size:
            return by_company
        row, text = self.example
        raise Invalid(
            f"The weights are ambiguous: {text} (row {row}, “{self.header}”) could be pounds "
            "or kilograms. Give the unit of weight.",
            field="weight_unit",
        )


def _number(text: str) -> float:
    return float(text.replace(",", "."))
