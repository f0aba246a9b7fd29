"""Checking free text that goes into an event but into no column of its own."""

from ledger.refusals import Invalid

LONGEST = 2000


def checked_text(text: str, field: str, *, required: bool = True) -> str:
    name = field.replace("_", " ").capitalize()
    if required and not text.strip():
        raise Invalid(f"{name}: this cannot be blank.", field=field)
    if len(text) > LONGEST or "\0" in text:
        raise Invalid(f"{name}: use at most {LONGEST:,} characters, and no null.", field=field)
    return text.strip()
