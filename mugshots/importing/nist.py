"""ANSI/NIST-ITL transactions as a table: a row for each, with its fields' numbers as headers."""

import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Any

import nistitl
from charset_normalizer import from_bytes

from ledger.refusals import Invalid
from mugshots.core.marks import KINDS
from mugshots.importing import words
from mugshots.importing.folders import File
from mugshots.importing.tables import Row, Table

CONTROL_NUMBER = "1.009"
_KIND, _TAKEN, _PLACE, _DESCRIPTORS, _IMAGE = 3, 5, 40, 42, 999
_BROKEN = (nistitl.NistException, struct.error, ValueError, LookupError, TypeError, AttributeError)


@dataclass
class Transactions:
    headers: dict[str, None] = field(default_factory=dict)
    # By row number: the kind and date of each Type-10 record, the faces, and why one is unread.
    photos: dict[int, list[dict[str, Any]]] = field(default_factory=dict)
    faces: dict[int, list[File]] = field(default_factory=dict)
    problems: dict[int, str] = field(default_factory=dict)
    cells: list[dict[str, str]] = field(default_factory=list)

    @property
    def table(self) -> Table:
        return Table(list(self.headers), self._rows)

    def _rows(self) -> Iterator[Row]:
        for number, cells in enumerate(self.cells, start=1):
            yield number, [cells.get(header, "") for header in self.headers]


def is_transaction(start: bytes) -> bool:
    return start.startswith((b"1.001:", b"1.01:", b"1.1:"))


def read_transactions(files: Sequence[File]) -> Transactions:
    found = Transactions(dict.fromkeys(["Transaction", CONTROL_NUMBER, "Marks"]))
    for number, file in enumerate(files, start=1):
        cells = {"Transaction": file.name}
        try:
            cells |= _read(file, number, found)
        except Invalid as refusal:
            if len(files) == 1:
                raise
            found.problems[number] = str(refusal)
        found.headers |= dict.fromkeys(cells)
        found.cells.append(cells)
    return found


def _read(file: File, number: int, found: Transactions) -> dict[str, str]:
    message = _parse(file)
    cells = {CONTROL_NUMBER: _text(message[0], 9)}
    for record in message.iter(2):
        # 2.001 and 2.002 are the record's length and index.
        tags = (each.tag for each in record._fields if 2 < each.tag < _IMAGE)
        cells |= {f"2.{tag:03}": _text(record, tag) for tag in tags}
    marks, found.photos[number], found.faces[number] = [], [], []
    for index, record in enumerate(message.iter(10)):
        kind, taken_on = _text(record, _KIND).lower(), _day(_text(record, _TAKEN))
        found.photos[number].append({"kind": kind, "taken_on": taken_on})
        if kind == "face":
            found.faces[number].append(File(file.name, partial(_image, file, index), taken_on))
        elif kind in KINDS:
            place, details = _text(record, _PLACE), _text(record, _DESCRIPTORS)
            description = ": ".join(filter(None, [place, details]))
            marks.append(words.mark_line(kind, words.place_in(place), description))
    return cells | {"Marks": "\n".join(marks)}


def _parse(file: File) -> Any:
    content, message = file.read(), nistitl.Message()
    try:
        if not is_transaction(content):
            raise ValueError
        message.parse(content)
    except _BROKEN as error:
        raise Invalid("The file is not a whole ANSI/NIST-ITL transaction.") from error
    return message


def _image(file: File, index: int) -> bytes:
    data = list(_parse(file).iter(10))[index][_IMAGE]
    return bytes(data.value) if data is not None else b""


def _text(record: Any, tag: int) -> str:
    return "" if record[tag] is None else _flat(record[tag].value, "; ")


def _flat(value: Any, separator: str) -> str:
    if isinstance(value, list):
        return separator.join(filter(None, (_flat(part, ", ") for part in value)))
    # nistitl gives one character for each byte, whatever the text's encoding.
    content = str(value or "").encode("latin-1")
    return str(from_bytes(content, cp_isolation=["utf_8", "latin_1"], threshold=9).best()).strip()


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text)
    return None
