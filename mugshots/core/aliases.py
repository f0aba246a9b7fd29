"""Aliases and nicknames, as rosters and staff list them."""

import re
from collections.abc import Iterable

from mugshots.core.names import plain

# On one booking.
MOST = 100
_BETWEEN = re.compile(r"[;|\r\n]|\ba[./]?k[./]?a\b[.:]*(?=\s)", re.IGNORECASE)
_QUOTED = re.compile(r"""["“'‘]([^"“”]+)["”'’]""")


def listed_in(texts: Iterable[str]) -> list[str]:
    """Each once. A comma does not part two, since it may follow a surname."""
    found: dict[str, str] = {}
    for part in (part for text in texts for part in _BETWEEN.split(text)):
        alias = " ".join(part.split()).strip(", ")
        if quoted := _QUOTED.fullmatch(alias):
            alias = quoted[1].strip()
        if plain(alias):
            found.setdefault(alias.casefold(), alias)
    return list(found.values())


def either_way(name: str) -> list[str]:
    """As written, and "DOE, JOHN" also as "JOHN DOE"."""
    surname, comma, given = name.partition(",")
    return [name, f"{given.strip()} {surname}"] if comma else [name]
