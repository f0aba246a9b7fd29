"""How long a typed text may be, and what range a number has, on pages and in the API alike."""

from typing import Any

from ledger.refusals import Invalid

# In characters: a name or a reference, a paragraph, and a description or a summary.
SHORT_TEXT, PARAGRAPH, LONG_TEXT = 200, 2000, 10_000
CODE_LENGTH = 40

PERCENT: dict[str, Any] = {"min_value": 0, "max_value": 100}
AGE: dict[str, Any] = {"min_value": 0, "max_value": 120}
HEIGHT_CM: dict[str, Any] = {"min_value": 50, "max_value": 250}
SECONDS_TO_DECIDE: dict[str, Any] = {"min_value": 0, "max_value": 86_400}


def checked_text(text: str, field: str, *, required: bool = True) -> str:
    """For a paragraph that goes into an event but into no column of its own."""
    name = field.replace("_", " ").capitalize()
    if required and not text.strip():
        raise Invalid(f"{name}: this cannot be blank.", field=field)
    if len(text) > PARAGRAPH or "\0" in text:
        raise Invalid(f"{name}: use at most {PARAGRAPH:,} characters, and no null.", field=field)
    return text.strip()
