"""A booking's facts one at a time, and as the arrays that `matrix_rows` packs in SQL."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mugshots.core import looks, marks
from mugshots.core.looks import LOOKS
from retrieval.core.records import MARKS_RECORDED, SEX_CODES, UNKNOWN_DATE, Photos, SexCode

SEX_LETTERS = {SexCode.UNKNOWN: "", SexCode.MALE: "M", SexCode.FEMALE: "F"}


@dataclass(frozen=True)
class RosterEntry:
    sex: str = ""
    # The earliest and the latest day on which they could have been born.
    born: tuple[int, int] = (UNKNOWN_DATE, UNKNOWN_DATE)
    height_cm: int | None = None
    weight_kg: int | None = None
    looks: Mapping[str, str] = field(default_factory=dict)
    marks: Sequence[tuple[str, str]] = ()  # each a kind, and a place or ""
    marks_checked: bool = False

    @property
    def booking(self) -> dict[str, Any]:
        """What a booking's details would hold of it."""
        listed = [{"kind": kind, "place": place} for kind, place in self.marks]
        sizes = {"height_cm": self.height_cm, "weight_kg": self.weight_kg}
        return {**sizes, **self.looks, "marks": listed, "marks_checked": self.marks_checked}


def photos_of(entries: Sequence[RosterEntry]) -> Photos:
    """Anonymous photos with these facts."""
    words = [[looks.number(name, e.looks.get(name, "")) for name in LOOKS] for e in entries]
    return replace(
        Photos.anonymous(len(entries)),
        born_from=np.array([e.born[0] for e in entries], np.int32),
        born_to=np.array([e.born[1] for e in entries], np.int32),
        sex=np.array([SEX_CODES[e.sex] for e in entries], np.uint8),
        height_cm=np.array([e.height_cm or 0 for e in entries], np.uint8),
        weight_kg=np.array([e.weight_kg or 0 for e in entries], np.uint16),
        marks=np.array(
            [marks.bits(e.marks) | MARKS_RECORDED * e.marks_checked for e in entries], np.uint32
        ),
        placed_marks=np.array([marks.bits(m for m in e.marks if m[1]) for e in entries], np.uint32),
        looks=np.array(words, np.uint8).reshape(-1, len(LOOKS)),
    )


def entries_of(photos: Photos) -> Iterator[RosterEntry]:
    for row in range(len(photos.key)):
        anywhere, placed = int(photos.marks[row]), int(photos.placed_marks[row])
        unplaced = {(kind, ""): None for kind, _ in marks.of_bits(anywhere & ~placed)}
        numbers = zip(LOOKS.items(), photos.looks[row].tolist(), strict=True)
        yield RosterEntry(
            sex=SEX_LETTERS[photos.sex[row]],
            born=(int(photos.born_from[row]), int(photos.born_to[row])),
            height_cm=int(photos.height_cm[row]) or None,
            weight_kg=int(photos.weight_kg[row]) or None,
            looks={name: words[number - 1] for (name, words), number in numbers if number},
            marks=(*marks.of_bits(placed), *unplaced),
            marks_checked=bool(anywhere & MARKS_RECORDED),
        )
