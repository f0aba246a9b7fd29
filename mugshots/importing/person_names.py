"""A surname and given names, from whichever columns a roster has."""

import re

from mugshots.core.keys import folded
from mugshots.core.names import GENERATIONS

# "No middle name", and what programs write for an empty cell. Na and Nan are names.
_NO_MIDDLE_NAME = re.compile(r"(?i:\(?(?:nm[ni]|none|null|n/a|unk|unknown)\)?)|nan|NaN|\W*")
_SUFFIX = re.compile(rf"(?:{'|'.join(GENERATIONS)})\.?", re.IGNORECASE)
_PARTICLES = {"de", "del", "la", "van", "von", "der", "den", "di", "da", "le", "al", "el", "st"}


def split_name(text: str) -> tuple[str, str]:
    """The surname, then the given names. Without a comma, the surname is taken to come last."""
    parts = [part.strip() for part in text.split(",")]
    if len(parts) > 1:
        cut = 2 if len(parts) > 2 and _SUFFIX.fullmatch(parts[1]) else 1
        return " ".join(parts[:cut]), " ".join(parts[cut:]).strip()
    words = text.split()
    cut = len(words) - 1 - (len(words) > 2 and bool(_SUFFIX.fullmatch(words[-1])))
    while cut > 1 and folded(words[cut - 1]) in _PARTICLES:
        cut -= 1
    return " ".join(words[cut:]), " ".join(words[:cut])


def names(surname: str, given: str, middle: str, whole: str) -> tuple[str, str, bool]:
    """The surname and given names from any mix of columns, and whether a split was guessed."""
    guessed = False
    if not surname:
        surname = whole
        if given and "," not in whole:
            surname = _without(whole, f"{given} {middle}") if _has(whole, given) else whole
        elif whole:
            surname, rest = split_name(whole)
            given = rest if not given or _has(rest, given) else given
            guessed = bool(rest) and "," not in whole
    elif not given and whole:
        given = split_name(whole)[1] if "," in whole else _without(whole, surname)
    elif not given and "," in surname and not _SUFFIX.fullmatch(surname.split(",")[-1].strip()):
        surname, given = split_name(surname)
    if middle and not (_NO_MIDDLE_NAME.fullmatch(middle) or _is_among(middle, given)):
        first, _, last = given.rpartition(" ")
        # The middle name replaces its own initial.
        is_initial = first and folded(last) == folded(middle)[:1]
        given = f"{first if is_initial else given} {middle}"
    return _tidy(surname or whole), _tidy(given), guessed


def _has(name: str, part: str) -> bool:
    return set(map(folded, part.split())) <= set(map(folded, name.split()))


def _is_among(middle: str, given: str) -> bool:
    """Whether the given names hold it already, perhaps in full where it is an initial."""
    later = given.partition(" ")[2]
    return _has(later, middle) or folded(middle) == folded(later)[:1]


def _without(name: str, part: str) -> str:
    unwanted = set(map(folded, part.split()))
    return " ".join(word for word in name.split() if folded(word) not in unwanted)


def _tidy(name: str) -> str:
    return " ".join(name.replace("’", "'").split())
