"""A CSV, TSV or Excel file as a header and numbered rows of text."""

import csv
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import chain, islice
from pathlib import Path
from unicodedata import normalize

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ledger.refusals import Invalid
from mugshots.core.spreadsheets import as_typed

MAX_BYTES = 4 * 2**30
MAX_WORKBOOK_BYTES = 2 * 2**30
MAX_COLUMNS = 2000
TITLE_ROWS = 50
_BLOCK = 2**18
# Read after the last line. It ends up inside a cell only if a quotation mark was left open.
_END = "\uffff"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\xad")) | {
    0xA0: " ",
    0x202F: " ",
}

Row = tuple[int, list[str]]
Rows = Callable[[], Iterator[Row]]


@dataclass(frozen=True)
class Table:
    headers: list[str]
    # Numbered as a spreadsheet shows them. Empty rows are left out, and short ones padded.
    rows: Rows


def read_table(path: Path, known: Callable[[str], bool], encoding: str = "") -> Table:
    """The header is the early row with the most `known` cells, under any delimiter or sheet."""
    if path.stat().st_size > MAX_BYTES:
        raise Invalid(f"The file is larger than {MAX_BYTES // 2**30} GB. Send it in parts.")
    with path.open("rb") as file:
        is_workbook = file.read(4) in _WORKBOOKS
    if is_workbook:
        readings = _sheets(path)
    else:
        encoding = encoding or _encoding(path)
        readings = [partial(_records, path, encoding, delimiter) for delimiter in ",;\t|"]
    found = [(*header, rows) for rows in readings if (header := _header(rows, known))]
    if not found:
        raise Invalid("The file is empty.")
    found.sort(key=lambda each: each[0], reverse=True)
    (recognised, _), (start, cells), rows = found[0]
    if len(cells) > MAX_COLUMNS:
        raise Invalid(f"The file has more than {MAX_COLUMNS:,} columns.")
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
    return Table(_distinct(cells), partial(_body, parts, cells))


def _header(rows: Rows, known: Callable[[str], bool]) -> tuple[tuple[int, int], Row] | None:
    early: list[Row] = []
    try:
        early.extend(islice(_filled(rows()), TITLE_ROWS))
    except Invalid:
        # The fault may lie in this delimiter. If not, reading the body meets it again.
        if not early:
            raise
    scored = [((sum(map(known, row[1])), sum(map(bool, row[1]))), row) for row in early]
    return max(scored, key=lambda each: each[0], default=None)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    for number, raw in rows:
        whole = "".join(raw)
        cells = list(map(str.strip, raw if whole.isascii() else map(_plain, raw)))
        if "'" in whole or "=" in whole:
            cells = list(map(as_typed, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _plain(cell: str) -> str:
    return normalize("NFC", cell.translate(_INVISIBLE))


def _body(parts: list[tuple[int, Rows]], header: list[str]) -> Iterator[Row]:
    for start, rows in parts:
        for number, cells in _filled(rows()):
            # Printed reports repeat the header on every page.
            if number > start and cells != header:
                yield number, cells + [""] * (len(header) - len(cells))


def _distinct(cells: list[str]) -> list[str]:
    headers: dict[str, None] = {}
    for place, cell in enumerate(cells, start=1):
        header = " ".join(cell.split())[:100] or f"Column {place}"
        headers[f"{header} ({place})" if header in headers else header] = None
    return list(headers)


def _encoding(path: Path) -> str:
    """Judged on the first block that is not plain ASCII, so that memory stays flat."""
    with path.open("rb") as file:
        block = next((b for b in iter(partial(file.read, _BLOCK), b"") if not b.isascii()), b"")
    end = len(block)
    # Not in the middle of a character.
    while len(block) == _BLOCK and end > 2 and block[end - 1] > 127:
        end -= 2
    best = from_bytes(block[:end], cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=9).best()
    if best is None:
        raise Invalid("The file is not a CSV, TSV, Excel or ANSI/NIST file. Save it as CSV UTF-8.")
    return best.encoding


def _records(path: Path, encoding: str, delimiter: str) -> Iterator[Row]:
    number = 0
    try:
        with path.open(encoding=encoding, newline="") as file:
            lines = (line.lstrip("\ufeff").rstrip("\x1a") for line in file)
            reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
            line = 0
            for number, cells in enumerate(reader, start=1):
                if reader.line_num > line + 1:
                    _check_quotes(number, cells, delimiter)
                line = reader.line_num
                if cells == [_END]:
                    return
                yield number, cells
    except LookupError as error:
        raise Invalid(f"There is no encoding “{encoding}”.", field="encoding") from error
    except UnicodeError as error:
        raise Invalid(
            f"The text after row {number} is not {encoding}. Save the file as CSV UTF-8.",
            field="encoding",
        ) from error
    except csv.Error as error:
        raise Invalid(
            f"Row {number + 1} has a cell that never ends. Look for a stray quotation mark."
        ) from error


def _check_quotes(number: int, cells: list[str], delimiter: str) -> None:
    """An unclosed quotation mark would swallow the rows below it without a sign."""
    for cell in cells:
        if _END in cell or any(
            line.count(delimiter) >= max(len(cells) - 1, 4) for line in cell.splitlines()[1:]
        ):
            raise Invalid(f"Row {number} has a quotation mark that is not closed.")


def _sheets(path: Path) -> list[Rows]:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
                    raise Invalid("The workbook unpacks to more than 2 GB. Save it as CSV.")
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        shown = (s for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
        sheets = [book.get_sheet_by_name(sheet.name, load_merged_cells=False) for sheet in shown]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Invalid("The file is not a whole workbook, or it has a password.") from error
    return [partial(_sheet_rows, sheet) for sheet in sheets if sheet.height]


def _sheet_rows(sheet: CalamineSheet) -> Iterator[Row]:
    return enumerate(([_text(cell) for cell in row] for row in sheet.iter_rows()), start=1)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # Excel keeps 15 digits. A longer number has lost its end, which the exponent shows.
        return f"{cell:.15g}"
    return cell.isoformat()[:10] if isinstance(cell, date) else str(cell)
