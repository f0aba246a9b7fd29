"""The rows of a workbook's visible sheets, in memory that follows the cells that are filled.

Calamine is many times faster than openpyxl and xlrd, but it lays out a sheet's whole rectangle,
so one stray cell far away costs it gigabytes. It is given only what it can hold.
"""

import re
import struct
import subprocess
import sys
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from io import BytesIO, StringIO
from pathlib import Path
from typing import Any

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
_ADDRESS = re.compile(rb""" r=["']([A-Za-z]{0,3})(\d{1,9})""")
# Loads a workbook in a process of its own, which dies if it needs more memory than it is given.
_TRIAL = """
import resource, sys, python_calamine
book_file = open(sys.argv[1], "rb")
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[2]),) * 2)
book = python_calamine.CalamineWorkbook.from_filelike(book_file)
sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
"""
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
        sheets = _xls_sheets(path) if _signature(path) == _XLS else _zipped_sheets(path)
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


def _zipped_sheets(path: Path) -> list[Sheet]:
    with zipfile.ZipFile(path) as archive:
        names, size = archive.namelist(), sum(part.file_size for part in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise Invalid("The workbook unpacks to more than 2 GB. Save it as CSV.")
        if {"content.xml", "xl/workbook.bin"}.intersection(names):
            _try_loading(path, memory=200 * 2**20 + 10 * size)
        elif sum(_empty_cells(archive, name) for name in names) > _EMPTY_CELLS_ALLOWED:
            return _sparse_sheets(path)
    return _dense_sheets(path)


def _try_loading(path: Path, memory: int) -> None:
    """For .ods and .xlsb, which only calamine reads."""
    command = [sys.executable, "-P", "-c", _TRIAL, str(path), str(memory)]
    if subprocess.run(command, capture_output=True, check=False).returncode < 0:
        raise Invalid("The workbook has a cell far outside its table. Save it as .xlsx or CSV.")


def _empty_cells(archive: zipfile.ZipFile, name: str) -> int:
    """Beyond one for each that is filled. By addresses, since a declared size is often wrong."""
    columns, height, filled, rest = set[bytes](), 0, 0, b""
    with archive.open(name) as part:
        while block := part.read(_BLOCK):
            *rows, rest = (rest[-_BLOCK:] + block).split(b"row>")
            for row in rows:
                # The last cell with a closing tag, as an empty one has none.
                end = row.rfind(b"c>")
                if end > 0 and (last := _ADDRESS.match(row, max(row.rfind(b" r=", 0, end), 0))):
                    columns.add(last[1])
                    height, filled = max(height, int(last[2])), filled + row.count(b"c>")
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
                # A table that is too wide keeps a column too many, and is refused. A stray is cut.
                is_wide = len(row) > MAX_COLUMNS and bool(row[MAX_COLUMNS - 1])
                cells = row[: MAX_COLUMNS + is_wide]
                yield number, [cell if type(cell) is str else _text(cell) for cell in cells]


def _text(cell: object) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        # Excel keeps 15 digits. A longer number has lost its end, which the exponent shows.
        return f"{cell:.15g}"
    if isinstance(cell, date):
        return cell.isoformat()[:10]
    return "" if cell is None else str(cell)
