"""Scars, marks and tattoos as bits, one for each kind in each place, for filtering."""

from collections.abc import Iterable

MAX_MARKS = 100
KINDS = ("scar", "mark", "tattoo")
PLACES = ("face", "head", "neck", "chest", "abdomen", "back", "arm", "hand", "leg", "foot")


def bits(marks: Iterable[tuple[str, str]]) -> int:
    """From (kind, place) pairs. An empty place could be anywhere, and so sets every place."""
    found = 0
    for kind, place in marks:
        places = 1 << PLACES.index(place) if place else (1 << len(PLACES)) - 1
        found |= places << KINDS.index(kind) * len(PLACES)
    return found
