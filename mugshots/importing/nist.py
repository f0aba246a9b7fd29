"""ANSI/NIST-ITL transactions as a table: a row for each, with its fields' numbers as headers."""

import re
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from io import BytesIO
from typing import Any

import nistitl
from PIL import Image

from ledger.refusals import Invalid
from mugshots.core.marks import KINDS, mark_line
from mugshots.core.photo_kinds import PhotoKind
from mugshots.importing import delimited, mark_words
from mugshots.importing.folders import File
from mugshots.importing.tables import Row, Table

CONTROL_NUMBER = "1.009"
OWN_HEADERS = ("Transaction", CONTROL_NUMBER, "Marks")
# Further than this from the front, in degrees, a face counts as a profile.
MAX_TURN = 25
_SEX, _MARKS = "2.024", "2.026"
# The fields of a Type-10 record.
_KIND, _TAKEN, _WIDTH, _HEIGHT, _COMPRESSION, _COLOURS = 3, 5, 6, 7, 11, 12
_POSE, _OFFSET_ANGLE, _ANGLES, _PLACE, _DESCRIPTORS, _IMAGE = 20, 21, 25, 40, 42, 999
# Pillow's modes for uncompressed pixels, by the bytes that each takes.
_RAW_MODES = {1: ("L", "L"), 2: ("I;16", "I;16B"), 3: ("RGB", "RGB"), 6: ("RGB", "RGB;16B")}
_BROKEN = (nistitl.NistException, struct.error, ValueError, LookupError, TypeError, AttributeError)


@dataclass
class Transactions:
    headers: dict[str, None] = field(default_factory=dict)
    # By row number: the kind and date of each Type-10 record, its pictures, and why one is unread.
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
    found = Transactions(dict.fromkeys(OWN_HEADERS))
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
    if cells.get(_SEX, "").upper() == "X":
        # To the FBI, X is unknown. In a roster it is a sex.
        cells[_SEX] = "unknown"
    listed = [code for code in cells.get(_MARKS, "").split("; ") if code]
    marks, found.photos[number], found.faces[number] = [], [], []
    for index, record in enumerate(message.iter(10)):
        name, taken_on = _text(record, _KIND).lower(), _day(_text(record, _TAKEN))
        kind = _kind(name, record)
        shown = kind.value if name == "face" else name
        found.photos[number].append({"kind": shown, "taken_on": taken_on})
        if record[_IMAGE] is not None:
            read = partial(_image, file, index)
            found.faces[number].append(File(file.name, read, taken_on, kind))
        if kind == PhotoKind.MARK:
            place, details = _text(record, _PLACE), _text(record, _DESCRIPTORS)
            description = ": ".join(filter(None, [place, details]))
            for each in [name] if name in KINDS else mark_words.kinds_in(place) or ["mark"]:
                marks.append(mark_line(each, mark_words.place_in(place), description))
            listed = [code for code in listed if code != place]
    if _MARKS in cells:
        cells[_MARKS] = "; ".join(listed)
    return cells | {"Marks": "\n".join(marks)}


def _kind(name: str, record: Any) -> PhotoKind:
    if name != "face":
        return PhotoKind.MARK if name in (*KINDS, "smt") else PhotoKind.OTHER
    # The offset from full face, then yaw and pitch. Roll leaves the whole face in view.
    stated = [_text(record, _OFFSET_ANGLE), *re.split("[,;]", _text(record, _ANGLES))[:2]]
    angles = [float(text) for text in stated if re.fullmatch(r"\s*[-+]?\d+(\.\d*)?", text)]
    # Full face, or else Angled or Determined in 3D, which leave it to the angles.
    pose = _text(record, _POSE).upper()[:1]
    may_be_frontal = pose in ("", "F") or (pose in "AD" and bool(angles))
    is_frontal = may_be_frontal and all(abs(angle) <= MAX_TURN for angle in angles)
    return PhotoKind.FACE if is_frontal else PhotoKind.PROFILE


def _parse(file: File) -> Any:
    content, message = file.read(), nistitl.Message()
    try:
        if not is_transaction(content):
            delimited.refuse_other_formats(content[:2000].decode(errors="ignore"))
            raise ValueError
        message.parse(content)
    except _BROKEN as error:
        raise Invalid("The file is not a whole ANSI/NIST-ITL transaction.") from error
    return message


def _image(file: File, index: int) -> bytes:
    record = list(_parse(file).iter(10))[index]
    content = bytes(record[_IMAGE].value)
    return _as_png(content, record) if _text(record, _COMPRESSION).upper() == "NONE" else content


def _as_png(pixels: bytes, record: Any) -> bytes:
    """Bare pixels as a lossless file. What does not fit their size may be a file already."""
    try:
        width, height = int(_text(record, _WIDTH)), int(_text(record, _HEIGHT))
        depth, spare = divmod(len(pixels), width * height)
        mode, layout = _RAW_MODES[0 if spare else depth]
        if depth == 3 and "YCC" in _text(record, _COLOURS).upper():
            picture = Image.frombytes("YCbCr", (width, height), pixels).convert("RGB")
        else:
            picture = Image.frombytes(mode, (width, height), pixels, "raw", layout)
    except (ValueError, KeyError, ZeroDivisionError):
        return pixels
    picture.save(saved := BytesIO(), "PNG")
    return saved.getvalue()


def _text(record: Any, tag: int) -> str:
    return "" if record[tag] is None else _flat(record[tag].value, "; ")


def _flat(value: Any, separator: str) -> str:
    if isinstance(value, list):
        return separator.join(filter(None, (_flat(part, ", ") for part in value)))
    # nistitl gives one character for each byte, whatever the text's encoding.
    content = str(value or "").encode("latin-1")
    return content.decode(delimited.encoding_of(content) or "latin-1", "replace").strip()


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text)
    return None
