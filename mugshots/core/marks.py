"""Scars, marks and tattoos as lines of text, and as bits for filtering."""

from collections.abc import Iterable
from itertools import product

MAX_MARKS = 100
KINDS = ("scar", "mark", "tattoo")
PLACES = ("face", "head", "neck", "chest", "abdomen", "back", "arm", "hand", "leg", "foot")


def bits(marks: Iterable[tuple[str, str]]) -> int:
    """One for each (kind, place) pair. An empty place could be anywhere, and so sets them all."""
    found = 0
    for kind, place in marks:
        places = 1 << PLACES.index(place) if place else (1 << len(PLACES)) - 1
        found |= places << KINDS.index(kind) * len(PLACES)
    return found


def of_bits(found: int) -> list[tuple[str, str]]:
    """The (kind, place) pair of each bit that is set."""
    return [pair for bit, pair in enumerate(product(KINDS, PLACES)) if found >> bit & 1]


def mark_line(kind: str, place: str, description: str) -> str:
    """As forms and exports write a mark."""
    return f"{kind}, {place}, {' '.join(description.split())}".rstrip(", ")


def split_mark_line(line: str) -> list[str]:
    """The kind, the place and the description."""
    return [*map(str.strip, line.split(",", 2)), "", ""][:3]
