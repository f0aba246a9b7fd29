"""Lineup outcomes in the columns of pyWitness, read and written."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from analytics.core.lineups.detection import FILLER, REJECTION, SUSPECT, LineupResponse
from analytics.core.named_columns import BadFile, NamedColumns, quoted
from mugshots.core.keys import folded
from mugshots.importing.tables import BLANKS

T = TypeVar("T")

REQUIRED = ("lineupSize", "targetLineup", "responseType", "confidence")
# Our own column. Without it, a file in which no one picked the innocent suspect has no sign of one.
INNOCENT = "innocentSuspect"
_DESIGNATED = "designated"
_TARGETS = {"targetPresent": True, "targetAbsent": False}
_CHOICES = {"suspectId": SUSPECT, "fillerId": FILLER, "rejectId": REJECTION}
_READ_TARGETS = _TARGETS | {"present": True, "absent": False, "TP": True, "TA": False}
# "designateId" is another name for a pick of the designated innocent suspect.
_READ_CHOICES = (
    _CHOICES
    | {"designateId": SUSPECT}
    | {"suspect": SUSPECT, "filler": FILLER, "reject": REJECTION}
)
_NUMBER = re.compile(r"[-+]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?", re.ASCII | re.IGNORECASE)


@dataclass(frozen=True)
class LineupFile:
    tally: Counter[LineupResponse]
    designated: bool


def read_lineups(path: Path) -> LineupFile:
    table = NamedColumns(path, REQUIRED, [INNOCENT], foreign=True)
    tally: Counter[LineupResponse] = Counter()
    known: dict[tuple[str, ...], LineupResponse] = {}
    # The rows that show an innocent suspect to have been designated.
    signs: set[LineupResponse] = set()
    for *cells, innocent in table:
        key = tuple(cells)
        if key not in known:
            known[key] = _response(table, *cells)
        tally[known[key]] += 1
        if innocent.casefold() == _DESIGNATED:
            signs.add(known[key])
    for name, present in _TARGETS.items():
        if not any(response.present == present for response in tally):
            raise BadFile(f"{path.name} has no {name} lineup. The figures need both kinds.")
    absent = [response for response in tally if not response.present]
    signs.update(response for response in absent if response.choice == SUSPECT)
    # A showup's one member is always its suspect, which says nothing of the lineups beside it.
    only_showups = all(response.size == 1 for response in absent)
    return LineupFile(tally, only_showups or any(response.size > 1 for response in signs))


def lineup_rows(lineups: Iterable[tuple[LineupResponse, int | None]]) -> Iterator[list[object]]:
    """A header, then a row for each response and its time in milliseconds."""
    targets, choices = ({v: k for k, v in names.items()} for names in (_TARGETS, _CHOICES))
    yield ["participantId", *REQUIRED, "responseTime", INNOCENT]
    for number, (r, time) in enumerate(lineups, start=1):
        required = (r.size, targets[r.present], choices[r.choice], r.confidence)
        yield [number, *required, time, _DESIGNATED]


def _response(
    table: NamedColumns, size: str, target: str, choice: str, confidence: str
) -> LineupResponse:
    members = 1 if folded(size) == "showup" else _number(table, size, "lineupSize")
    if members is None or members < 1 or members % 1:
        table.refuse(f"{quoted(size)} is not a whole number of 1 or more.", "lineupSize")
    return LineupResponse(
        _one_of(table, target, _READ_TARGETS, "targetLineup"),
        int(members),
        _one_of(table, choice, _READ_CHOICES, "responseType"),
        _number(table, confidence, "confidence"),
    )


def _one_of(table: NamedColumns, cell: str, names: Mapping[str, T], column: str) -> T:
    letters = folded(cell)
    for name, meaning in names.items():
        if name.casefold() == letters:
            return meaning
    table.refuse(f"{quoted(cell)} is none of {', '.join(names)}.", column)


def _number(table: NamedColumns, cell: str, column: str) -> float | None:
    text = cell.removesuffix("%").strip()
    if text.casefold() in BLANKS:
        return None
    if not _NUMBER.fullmatch(text):
        table.refuse(f"{quoted(cell)} is not a number.", column)
    return float(text.replace(",", "."))
