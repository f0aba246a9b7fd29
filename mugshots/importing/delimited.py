"""The rows of a text file, under each delimiter that it might have."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

import chardet

from ledger.refusals import Invalid
from mugshots.core.spreadsheets import Row, Rows

MAX_ROW_LENGTH = 1_000_000
NOT_A_TABLE = "The file is not a CSV, TSV, Excel or ANSI/NIST file. Save it as CSV UTF-8."
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_BLOCK = 2**17
# Read after the last line. It ends up inside a cell only if a quotation mark was left open.
_END = "\uffff"
_OTHER_FORMATS = {
    r"(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|meta|style|body|div|table)\b": (
        "The file is an HTML page, whatever its name. Open it in a spreadsheet and save it as CSV."
    ),
    r"<\?xml|<!|<[\w:.-]+(?:\s+[\w:.-]+\s*=|/?>\s*<)": (
        "The file is XML, but not an ANSI/NIST transaction. XML tables are not read. "
        "Send a table as CSV or .xlsx."
    ),
    r"\[\s*\{|\{\s*\"": "The file is JSON, which is not read. Send a table as CSV or .xlsx.",
    r"%PDF-|\{\\rtf": NOT_A_TABLE,
}


def readings(path: Path, encoding: str = "") -> list[Rows]:
    encoding = encoding or encoding_in(path)
    if not encoding:
        raise Invalid(NOT_A_TABLE)
    return [partial(_records, path, encoding, delimiter) for delimiter in ",;\t|"]


def encoding_in(path: Path) -> str:
    return encoding_of(_sample(path))


def encoding_of(content: bytes) -> str:
    """Valid UTF-8 is always UTF-8. Empty for what is not text."""
    found = chardet.detect(content, include_encodings=_ENCODINGS, compat_names=False)
    return found["encoding"] or ""


def refuse_other_formats(start: str) -> None:
    """Markup would otherwise pass for a table of one column."""
    for pattern, refusal in _OTHER_FORMATS.items():
        if re.match(pattern, start[:2000].lstrip("\ufeff \t\r\n"), re.IGNORECASE):
            raise Invalid(refusal)


def _sample(path: Path) -> bytes:
    """The first block that is not plain ASCII, so that memory stays flat."""
    with path.open("rb") as file:
        blocks = iter(partial(file.read, _BLOCK), b"")
        # Four bytes more complete a character that begins at the block's very end.
        return next((b for b in blocks if not b.isascii() or b"\0" in b), b"") + file.read(4)


class _Lines:
    """Feeds the CSV parser, and stops a row that is too long before it is in memory."""

    def __init__(self, file: TextIO) -> None:
        self.file, self.row, self.room = file, 1, MAX_ROW_LENGTH

    def next_row(self) -> None:
        self.row, self.room = self.row + 1, MAX_ROW_LENGTH

    def __iter__(self) -> Iterator[str]:
        while line := self.file.readline(self.room + 1):
            self.room -= len(line)
            if self.room < 0:
                raise Invalid(f"Row {self.row} is longer than {MAX_ROW_LENGTH:,} characters.")
            # A file appended with `cat` brings its byte-order mark along.
            yield line.lstrip("\ufeff").rstrip("\x1a")
        yield _END


def _records(path: Path, encoding: str, delimiter: str) -> Iterator[Row]:
    number = 0
    try:
        with path.open(encoding=encoding, newline="") as file:
            refuse_other_formats(file.read(2000))
            file.seek(0)
            lines = _Lines(file)
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
            line = 0
            for number, cells in enumerate(reader, start=1):
                if reader.line_num > line + 1:
                    _check_quotes(number, cells, delimiter)
                line = reader.line_num
                if cells == [_END]:
                    return
                yield number, cells
                lines.next_row()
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
