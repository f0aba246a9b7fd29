"""A study's optional roster.csv, and search_facts.csv with what its witnesses said of the body."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from analytics.core.evidence import Searches
from analytics.core.named_columns import NamedColumns, quoted
from analytics.core.studies.study import Study
from mugshots.core import limits
from mugshots.core.looks import LOOKS
from mugshots.core.marks import KINDS, PLACES
from retrieval.core.particulars import YEAR
from retrieval.core.records import AGES, HEIGHTS_CM, SEX_CODES, UNKNOWN_DATE, Photos, Said
from retrieval.core.roster_entries import SEX_LETTERS, RosterEntry, entries_of, photos_of

ROSTER, FACTS = "roster.csv", "search_facts.csv"
# A study has no calendar. Everyone is booked, and every incident happens, on this day.
STUDY_DATE = date(2024, 7, 1)
STUDY_DAY = (STUDY_DATE - date(1970, 1, 1)).days

ROSTER_COLUMNS = ("photo", "sex", "age", "height_cm", "weight_kg", "marks", "marks_checked", *LOOKS)
FACT_COLUMNS = ("search", "sex", "age", "height_cm", "marks")
_SPAN = re.compile(r"(\d{1,3})(?:\s*(?:-|to)\s*(\d{1,3}))?")


def born_at_age(age: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """The window of birth for a stated age, where 0 is unknown."""
    earliest, latest = (np.rint(STUDY_DAY - (age + more) * YEAR) for more in (1, 0))
    return np.where(age, earliest, UNKNOWN_DATE), np.where(age, latest, UNKNOWN_DATE)


def age_of(entry: RosterEntry) -> int | None:
    return None if entry.born[1] == UNKNOWN_DATE else round((STUDY_DAY - entry.born[1]) / YEAR)


def read_roster(folder: Path, photo_names: Sequence[str]) -> Photos:
    if not (folder / ROSTER).exists():
        return Photos.anonymous(len(photo_names))
    table = NamedColumns(folder / ROSTER, ROSTER_COLUMNS[:1], ROSTER_COLUMNS[1:])
    entries = dict.fromkeys(photo_names, RosterEntry())
    for name, sex, age, height, weight, marks, checked, *words in _rows(table, "photo", entries):
        earliest, latest = born_at_age(_number(table, "age", age, limits.ADULT_AGE, AGES[1]) or 0)
        entries[name] = RosterEntry(
            sex=_word(table, "sex", sex, ("M", "F", "X")),
            born=(int(earliest), int(latest)),
            height_cm=_number(table, "height_cm", height, *HEIGHTS_CM),
            weight_kg=_number(table, "weight_kg", weight, limits.LIGHTEST_KG, limits.HEAVIEST_KG),
            looks={
                field: _word(table, field, word, LOOKS[field])
                for field, word in zip(LOOKS, words, strict=True)
            },
            marks=_marks(table, marks),
            marks_checked=_word(table, "marks_checked", checked, ("yes", "no")) == "yes",
        )
    return photos_of(list(entries.values()))


def with_facts(folder: Path, searches: Searches, names: Sequence[str]) -> Searches:
    said = dict.fromkeys(names, Said())
    if (folder / FACTS).exists():
        table = NamedColumns(folder / FACTS, FACT_COLUMNS[:1], FACT_COLUMNS[1:])
        for name, sex, age, height, marks in _rows(table, "search", said):
            said[name] = Said(
                SEX_CODES[_word(table, "sex", sex, ("M", "F"))],
                _span(table, "age", age, *AGES),
                _span(table, "height_cm", height, *HEIGHTS_CM),
                _marks(table, marks),
            )
    elif not (folder / ROSTER).exists():
        return searches
    return on_the_day(searches, list(said.values()))


def on_the_day(searches: Searches, said: Sequence[Said]) -> Searches:
    incident = np.full_like(searches.incident, STUDY_DAY)
    return replace(searches, said=np.array(said, dtype=np.object_), incident=incident)


def tables(study: Study) -> Iterator[tuple[str, Sequence[str], Iterable[list[str]]]]:
    """The name, columns and rows of each file that the study has something to put in."""
    photos = study.photos
    facts = photos.sex, photos.height_cm, photos.weight_kg, photos.marks, photos.looks
    if any(each.any() for each in (*facts, photos.born_to != UNKNOWN_DATE)):
        yield ROSTER, ROSTER_COLUMNS, _roster_rows(study.photo_names, photos)
    if any(said := [*study.train.said, *study.test.said]):
        yield FACTS, FACT_COLUMNS, _fact_rows((*study.train_names, *study.test_names), said)


def _roster_rows(names: Sequence[str], photos: Photos) -> Iterator[list[str]]:
    for name, entry in zip(names, entries_of(photos), strict=True):
        numbers = (str(each or "") for each in (age_of(entry), entry.height_cm, entry.weight_kg))
        marks = _marks_cell(entry.marks), "yes" * entry.marks_checked
        yield [name, entry.sex, *numbers, *marks, *(entry.looks.get(each, "") for each in LOOKS)]


def _fact_rows(names: Sequence[str], told: Sequence[Said]) -> Iterator[list[str]]:
    for name, said in zip(names, told, strict=True):
        spans = (" to ".join(map(str, span or ())) for span in (said.age, said.height_cm))
        yield [name, SEX_LETTERS[said.sex], *spans, _marks_cell(said.marks)]


def _rows(table: NamedColumns, column: str, known: Mapping[str, object]) -> Iterator[list[str]]:
    seen = set()
    for row in table:
        if row[0] not in known:
            table.refuse(f"{quoted(row[0])} is not a {column} of this study. Remove it.", column)
        if row[0] in seen:
            table.refuse(f"{quoted(row[0])} appears twice. Keep one row.", column)
        seen.add(row[0])
        yield row


def _word(table: NamedColumns, column: str, cell: str, words: Sequence[str]) -> str:
    for word in ("", *words):
        if word.casefold() == cell.casefold():
            return word
    table.refuse(f"{quoted(cell)} is unclear. Use one of {', '.join(words)}.", column)


def _number(table: NamedColumns, column: str, cell: str, least: int, most: int) -> int | None:
    if cell and not (len(cell) < 4 and cell.isdecimal() and least <= int(cell) <= most):
        table.refuse(f"{quoted(cell)} is not a whole number from {least} to {most}.", column)
    return int(cell) if cell else None


def _span(
    table: NamedColumns, column: str, cell: str, least: int, most: int
) -> tuple[int, int] | None:
    if not cell:
        return None
    found = _SPAN.fullmatch(cell)
    low, high = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not least <= low <= high <= most:
        table.refuse(f"{quoted(cell)} is not a number or range within {least} to {most}.", column)
    return low, high


def _marks(table: NamedColumns, cell: str) -> tuple[tuple[str, str], ...]:
    parts = (mark.strip().partition(" ") for mark in cell.split(";") if mark.strip())
    found = (
        (_word(table, "marks", kind, KINDS), _word(table, "marks", place.strip(), PLACES))
        for kind, _, place in parts
    )
    return tuple(dict.fromkeys(found))


def _marks_cell(marks: Sequence[tuple[str, str]]) -> str:
    return "; ".join(" ".join(mark).strip() for mark in marks)
