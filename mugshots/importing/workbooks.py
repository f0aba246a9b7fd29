"""The rows of a workbook's visible sheets, in memory that follows the cells that are filled.

Calamine is many times faster than openpyxl and xlrd, but it lays out a sheet's whole rectangle,
so one stray cell far away costs it gigabytes. It is given only what it can hold.
"""

import re
import struct
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from io import BytesIO, StringIO
from pathlib import Path
from typing import IO, Any

import openpyxl
import xlrd
from openpyxl.utils import column_index_from_string
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ledger.refusals import Invalid
from mugshots.core.spreadsheets import MAX_COLUMNS, Row, Rows

MAX_UNPACKED_BYTES = 2 * 2**30
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# Calamine takes 32 bytes for each cell of the rectangle, filled or not.
_EMPTY_CELLS_ALLOWED = 2_000_000
_BLOCK = 2**20
# The address of a row or a cell that is not empty.
_ADDRESS = re.compile(rb""" r=["']([A-Za-z]{0,3})(\d{1,9})[^>/]{0,200}+>""")
_DAMAGED = (
    *(CalamineError, xlrd.XLRDError, xlrd.compdoc.CompDocError, zipfile.BadZipFile, zlib.error),
    *(struct.error, AssertionError, EOFError, LookupError, OSError, RuntimeError, SyntaxError),
    *(TypeError, ValueError),
)

Sheet = Callable[[], Iterable[Sequence[object]]]


def is_workbook(path: Path) -> bool:
    return _signature(path) in (_ZIP, _XLS)


def readings(path: Path) -> list[Rows]:
    with _refusing_damage():
        if _signature(path) == _XLS:
            sheets = _xls_sheets(path)
        else:
            sheets = _sparse_sheets(path) if _is_sparse(path) else _dense_sheets(path)
    return [partial(_rows, sheet) for sheet in sheets]


def _signature(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGED as error:
        raise Invalid("The file is not a whole workbook, or it has a password.") from error


def _is_sparse(path: Path) -> bool:
    """By the cells' own addresses, since the size that a sheet declares is often wrong."""
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise Invalid("The workbook unpacks to more than 2 GB. Save it as CSV.")
        empty = 0
        for name in archive.namelist():
            if name.lower().endswith(".xml"):
                with archive.open(name) as part:
                    empty += _empty_cells(part)
    return empty > _EMPTY_CELLS_ALLOWED


def _empty_cells(part: IO[bytes]) -> int:
    """Beyond one for each cell that is filled, as any large table may have."""
    columns, height, filled = set[bytes](), 0, 0
    # Blocks overlap, so that no address is cut in two.
    block = b""
    while more := part.read(_BLOCK):
        block = block[-256:] + more
        if found := _ADDRESS.findall(block):
            columns.update({letters for letters, _ in found})
            height = max(height, *map(int, {digits for _, digits in found}))
            filled += len(found)
    width = max((column_index_from_string(c.decode()) for c in columns if c), default=26)
    return max(height * width - 2 * filled, 0)


def _dense_sheets(path: Path) -> list[Sheet]:
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    shown = (s for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
    sheets = [book.get_sheet_by_name(sheet.name, load_merged_cells=False) for sheet in shown]
    return [sheet.iter_rows for sheet in sheets if sheet.height]


def _sparse_sheets(path: Path) -> list[Sheet]:
    with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
        book = openpyxl.load_workbook(BytesIO(path.read_bytes()), read_only=True, data_only=True)
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        sheet.reset_dimensions()
    return [partial(sheet.iter_rows, values_only=True) for sheet in sheets]


def _xls_sheets(path: Path) -> list[Sheet]:
    book = xlrd.open_workbook(file_contents=path.read_bytes(), ragged_rows=True, logfile=StringIO())

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_000_000:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment if cell.value >= 1 else moment.time()
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return None if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def values(sheet: Any) -> Iterator[list[object]]:
        return (list(map(value, row)) for row in sheet.get_rows())

    return [partial(values, sheet) for sheet in book.sheets() if not sheet.visibility]


def _rows(sheet: Sheet) -> Iterator[Row]:
    with _refusing_damage():
        for number, row in enumerate(sheet(), start=1):
            if row:
                # One column more than is allowed shows a table that is too wide, and not a stray.
                cells = row[: MAX_COLUMNS + 1]
                yield number, [cell if type(cell) is str else _text(cell) for cell in cells]


def _text(cell: object) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        # Excel keeps 15 digits. A longer number has lost its end, which the exponent shows.
        return f"{cell:.15g}"
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    return "" if cell is None else str(cell)
