"""A CSV, TSV or Excel file as a header and numbered rows of text.

Rosters, codings, studies and lineup files are all read here, so this imports nothing of Django.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from ledger.refusals import Invalid
from mugshots.core.spreadsheets import MAX_COLUMNS, Row, Rows, as_typed
from mugshots.importing import delimited, workbooks

MAX_BYTES = 4 * 2**30
TITLE_ROWS = 50
# How statistics packages and people write a missing number, in lower case.
BLANKS = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "."})
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad")) | {
    0xA0: " ",
    0x202F: " ",
}
# Full-width digits, with the hyphen, point and slash before them.
_WIDE = {code: code - 0xFEE0 for code in range(0xFF0D, 0xFF1A)}
_PLAIN = _INVISIBLE | _WIDE
_FOOTER = re.compile(
    r"(?:#\s|(?:grand |sub)?totals?\b|page \d|printed\b|generated\b|exported\b|end of\b|sum\b|"
    r"source:|notes?:|count:|\(?\d+ (?:rows?|records?|bookings?)\b|-{3,}|={3,}|```)",
    re.IGNORECASE,
)

Known = Callable[[str], bool]


@dataclass(frozen=True)
class Table:
    # Distinct, and never empty.
    headers: list[str]
    # Empty rows are left out, and short ones padded.
    rows: Rows
    # The header's row as it was typed, empty cells and all, where the file has one.
    typed_header: Row | None = None


def read_table(path: Path, known: Known, encoding: str = "") -> Table:
    """The header is the early row with the most `known` cells, under any delimiter or sheet."""
    if path.stat().st_size > MAX_BYTES:
        raise Invalid(f"The file is larger than {MAX_BYTES // 2**30} GB. Send it in parts.")
    is_workbook = workbooks.is_workbook(path)
    readings = workbooks.readings(path) if is_workbook else delimited.readings(path, encoding)
    found = [(*header, rows) for rows in readings if (header := _header(rows, known))]
    if not found:
        raise Invalid("The file is empty.")
    found.sort(key=lambda each: each[0], reverse=True)
    (recognised, _), (start, cells), rows = found[0]
    parts = [(start, rows)]
    for (score, _), (other_start, other_cells), other in found[1:] if is_workbook else ():
        # A workbook with a sheet for each month.
        if other_cells == cells:
            parts.append((other_start, other))
        elif score > max(2, recognised / 2):
            raise Invalid(
                "The workbook has several sheets of records, with different columns. "
                "Save each as a file of its own."
            )
    body = partial(_body, parts, cells, known, is_workbook)
    width = next(len(raw) for number, raw in rows() if number == start)
    return Table(_distinct(cells), body, (start, cells + [""] * (width - len(cells))))


def is_footer(cell: str) -> bool:
    """Whether it reads like a report's total, page number or note."""
    return bool(_FOOTER.match(cell))


def _header(rows: Rows, known: Known) -> tuple[tuple[int, int], Row] | None:
    early: list[Row] = []
    try:
        early.extend(islice(_filled(rows()), TITLE_ROWS))
    except Invalid:
        # The fault may lie in this delimiter. If not, reading the body meets it again.
        if not early:
            raise
    filled = ((list(filter(None, row[1])), row) for row in early)
    scored = [((sum(map(known, cells)), len(cells)), row) for cells, row in filled]
    return max(scored, key=lambda each: each[0], default=None)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    for number, cells in rows:
        if not (whole := "".join(cells)):
            continue
        if not (whole.isascii() and whole.isalnum()):
            cells = list(map(str.strip, cells if whole.isascii() else map(_plain, cells)))
        if "'" in whole or "=" in whole:
            cells = list(map(as_typed, cells))
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise Invalid(f"Row {number} has more than {MAX_COLUMNS:,} columns.")
        if cells:
            yield number, cells


def _plain(cell: str) -> str:
    return normalize("NFC", cell.translate(_PLAIN))


def _body(
    parts: list[tuple[int, Rows]], header: list[str], known: Known, is_workbook: bool
) -> Iterator[Row]:
    width, names = len(header), _names(header)
    needed = {name for name, cell in zip(names, header, strict=True) if known(cell)} or set(names)
    telling = next(place for place, name in enumerate(names) if name in needed)
    headings = set(names)
    for start, rows in parts:
        later: list[str] = []
        for number, cells in _filled(rows()):
            if number <= start:
                continue
            cells += [""] * (width - len(cells))
            # Printed reports repeat the header, and an appended file brings its own.
            if cells[telling].casefold() in headings and needed.issubset(_names(cells)):
                _check_later_header(number, cells, headings, known)
                later = [] if _names(cells) == names else _names(cells)
                continue
            if later:
                by_name = dict(zip(later, cells, strict=False))
                cells = [by_name.get(name, "") for name in names] + cells[len(later) :]
            if is_workbook:
                # No comma can shift a workbook's cells, so what stands beside the table is a note.
                del cells[width:]
            if any(cells):
                yield number, cells


def _check_later_header(number: int, cells: list[str], headings: set[str], known: Known) -> None:
    for name, cell in zip(_names(cells), cells, strict=True):
        if name not in headings and known(cell):
            raise Invalid(
                f"Row {number} starts another table, which adds the column “{cell}”. "
                "Save each as a file of its own."
            )


def _names(cells: list[str]) -> list[str]:
    return _distinct([cell.casefold() for cell in cells])


def _distinct(cells: list[str]) -> list[str]:
    headers: dict[str, None] = {}
    for place, cell in enumerate(cells, start=1):
        header = " ".join(cell.split())[:100] or f"Column {place}"
        headers[f"{header} ({place})" if header in headers else header] = None
    return list(headers)
