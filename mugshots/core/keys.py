"""The forms in which identifiers and names are compared."""

import re
import unicodedata
from uuid import UUID

_NOT_A_LETTER = re.compile(r"[\W_]+")


def identifier(text: str) -> str:
    """Spreadsheets drop leading zeros, so 00412 and 412 are one booking."""
    return text.strip().upper().lstrip("0") or text.strip()[:1]


def folded(text: str) -> str:
    """Letters and digits alone, without case or accents."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", text.casefold()))


def name(surname: str, given_names: str) -> str:
    """The surname and the first given name, since middle names come and go."""
    return f"{folded(surname)} {folded(given_names.partition(' ')[0])}".rstrip()


def stand_in(offender: UUID) -> str:
    """Exported in place of a missing person ID, so that one person's bookings stay together."""
    return f"MB-{offender.hex[:20].upper()}"
