"""What a dropped file is, and whether its own bytes show that it is whole."""

import os
import re
import zipfile
from enum import Enum, auto
from io import BytesIO
from typing import IO

from PIL import Image

from ledger.refusals import Invalid
from mugshots import images
from mugshots.importing import nist, photo_names, tables

_TAIL = 2**16
_IMAGE_ENDINGS = (b"\xff\xd9", b"IEND\xaeB`\x82")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_CHECKSUM = re.compile(r"\.(md5|sha\d*)$", re.IGNORECASE)
_MARKER = re.compile(r"(\.|^_?|/_?)(done|ok|ready|success|trg)$", re.IGNORECASE)


class Ending(Enum):
    # Its format has an end, and that is there.
    PROVEN = auto()
    # A table that ends with a row, though more rows could follow.
    AT_A_ROW = auto()
    # Its last row has every cell, but no line ending.
    UNENDED = auto()
    SHORT = auto()


def is_marker(name: str, file: IO[bytes]) -> bool:
    """What some systems drop beside a file, to say that it is complete."""
    if _CHECKSUM.search(name):
        return True
    # Others give the file itself such a name.
    start = _read(file, 0, 200)
    return bool(_MARKER.search(name)) and len(start) < 200 and len(start.splitlines()) < 2


def is_photo(name: str, file: IO[bytes]) -> bool:
    """A damaged one goes by its extension, so that it is reported as a photo."""
    try:
        file.seek(0)
        Image.open(file, formats=images.FORMATS)
    except Image.DecompressionBombError:
        return True
    except (OSError, ValueError):
        return photo_names.has_image_extension(name) and not name.lower().endswith(".dat")
    return True


def ending(name: str, file: IO[bytes]) -> Ending:
    size = file.seek(0, os.SEEK_END)
    start, tail = _read(file, 0, nist.START_BYTES), _read(file, max(size - _TAIL, 0), _TAIL)
    if is_marker(name, file):
        return Ending.PROVEN
    if not size:
        return Ending.SHORT
    if start.startswith(b"PK\3\4"):
        whole = zipfile.is_zipfile(file)
    elif (transaction := nist.is_transaction(start)) or is_photo(name, file):
        if size > images.MAX_BYTES:
            return Ending.AT_A_ROW
        whole = (not transaction and tail.endswith(_IMAGE_ENDINGS)) or _reads(file, transaction)
    else:
        return Ending.AT_A_ROW if start.startswith(_OLD_WORKBOOK) else _of_text(tail)
    return Ending.PROVEN if whole else Ending.SHORT


def _read(file: IO[bytes], start: int, length: int) -> bytes:
    file.seek(start)
    return file.read(length)


def _reads(file: IO[bytes], transaction: bool) -> bool:
    content = _read(file, 0, images.MAX_BYTES)
    try:
        if transaction:
            nist.parse(content)
        else:
            images.read_image(BytesIO(content))
    except Invalid:
        return False
    return True


def _of_text(tail: bytes) -> Ending:
    # Windows gives a copy its full size at once, and fills it in afterwards.
    if tail.endswith(b"\0" * 4):
        return Ending.SHORT
    text = tail.replace(b"\0", b"").decode("latin-1")
    if text.endswith(("\n", "\r", "\x1a")):
        return Ending.AT_A_ROW
    *before, last = text.splitlines()[-6:] or [""]
    lacks_cells = any(
        last.count(mark) < min((line.count(mark) for line in before), default=0) for mark in ",;\t|"
    )
    is_cut = (lacks_cells and not tables.is_footer(last.strip('"'))) or last.count('"') % 2
    return Ending.SHORT if is_cut else Ending.UNENDED
