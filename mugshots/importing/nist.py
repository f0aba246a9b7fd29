"""ANSI/NIST-ITL transactions as a table: a row for each, with its fields' numbers as headers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from io import BytesIO
from typing import Any

from PIL import Image

from ledger.refusals import Invalid
from mugshots.core.marks import KINDS, mark_line
from mugshots.core.photo_kinds import PhotoKind
from mugshots.importing import delimited, mark_words, nist_traditional, nist_xml
from mugshots.importing.folders import File
from mugshots.importing.nist_records import Picture, Transaction
from mugshots.importing.tables import Row, Table

CONTROL_NUMBER = "1.009"
OWN_HEADERS = ("Transaction", CONTROL_NUMBER, "Marks")
# Further than this from the front, in degrees, a face counts as a profile.
MAX_TURN = 25
_SEX, _MARKS = "2.024", "2.026"
_ANGLE = re.compile(r"\s*[-+]?\d+(\.\d*)?")
# Pillow's modes for uncompressed pixels, by the bytes that each takes.
_RAW_MODES = {1: ("L", "L"), 2: ("I;16", "I;16B"), 3: ("RGB", "RGB"), 6: ("RGB", "RGB;16B")}
# Enough of a file to tell what it is. XML may open with a long comment.
START_BYTES = 2**16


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
    return nist_traditional.recognises(start) or nist_xml.recognises(start)


def is_table_of_transactions(headers: Sequence[str]) -> bool:
    return tuple(headers[: len(OWN_HEADERS)]) == OWN_HEADERS


def parse(content: bytes) -> Transaction:
    if nist_traditional.recognises(content):
        return nist_traditional.parse(content)
    if nist_xml.recognises(content[:START_BYTES]):
        return nist_xml.parse(content)
    delimited.refuse_other_formats(content[:2000].decode(errors="ignore"))
    raise Invalid(nist_traditional.NOT_WHOLE)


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
    transaction = parse(file.read())
    cells = {CONTROL_NUMBER: transaction.control_number} | transaction.fields
    if cells.get(_SEX, "").upper() == "X":
        # To the FBI, X is unknown. In a roster it is a sex.
        cells[_SEX] = "unknown"
    listed = [code for code in cells.get(_MARKS, "").split("; ") if code]
    marks, found.photos[number], found.faces[number] = [], [], []
    for index, picture in enumerate(transaction.pictures):
        name, taken_on = picture.kind.lower(), day_in(picture.taken_on)
        kind = _kind(name, picture)
        shown = kind.value if name == "face" else name
        found.photos[number].append({"kind": shown, "taken_on": taken_on})
        if picture.content:
            read = partial(_image, file, index)
            found.faces[number].append(File(file.name, read, taken_on, kind))
        if kind == PhotoKind.MARK:
            place = picture.place
            description = ": ".join(filter(None, [place, picture.descriptors]))
            for each in [name] if name in KINDS else mark_words.kinds_in(place) or ["mark"]:
                marks.append(mark_line(each, mark_words.place_in(place), description))
            listed = [code for code in listed if code != place]
    if _MARKS in cells:
        cells[_MARKS] = "; ".join(listed)
    return cells | {"Marks": "\n".join(marks)}


def _kind(name: str, picture: Picture) -> PhotoKind:
    if name != "face":
        return PhotoKind.MARK if name in (*KINDS, "smt") else PhotoKind.OTHER
    angles = [float(text) for text in picture.angles if _ANGLE.fullmatch(text)]
    # Full face, or else Angled or Determined in 3D, which leave it to the angles.
    pose = picture.pose.upper()[:1]
    may_be_frontal = pose in ("", "F") or (pose in "AD" and bool(angles))
    is_frontal = may_be_frontal and all(abs(angle) <= MAX_TURN for angle in angles)
    return PhotoKind.FACE if is_frontal else PhotoKind.PROFILE


def _image(file: File, index: int) -> bytes:
    picture = parse(file.read()).pictures[index]
    assert picture.content
    content = picture.content()
    return _as_png(content, picture) if picture.compression.upper() == "NONE" else content


def _as_png(pixels: bytes, source: Picture) -> bytes:
    """Bare pixels as a lossless file. What does not fit their size may be a file already."""
    try:
        width, height = int(source.width), int(source.height)
        depth, spare = divmod(len(pixels), width * height)
        mode, layout = _RAW_MODES[0 if spare else depth]
        if depth == 3 and "YCC" in source.colours.upper():
            picture = Image.frombytes("YCbCr", (width, height), pixels).convert("RGB")
        else:
            picture = Image.frombytes(mode, (width, height), pixels, "raw", layout)
    except (ValueError, KeyError, ZeroDivisionError):
        return pixels
    picture.save(saved := BytesIO(), "PNG")
    return saved.getvalue()


def day_in(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text)
    return None
