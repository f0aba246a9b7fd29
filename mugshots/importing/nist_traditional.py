"""ANSI/NIST-ITL's traditional encoding, of numbered fields between separators."""

import re
import struct
from functools import partial
from typing import Any

import nistitl

from ledger.refusals import Invalid
from mugshots.importing import delimited
from mugshots.importing.nist_records import Picture, Transaction

NOT_WHOLE = "The file is not a whole ANSI/NIST-ITL transaction."
_IMAGE = 999
_BROKEN = (nistitl.NistException, struct.error, ValueError, LookupError, TypeError, AttributeError)


def recognises(start: bytes) -> bool:
    return start.startswith((b"1.001:", b"1.01:", b"1.1:"))


def parse(content: bytes) -> Transaction:
    message = nistitl.Message()
    try:
        message.parse(content)
    except _BROKEN as error:
        raise Invalid(NOT_WHOLE) from error
    fields = {
        f"2.{each.tag:03}": _text(record, each.tag)
        for record in message.iter(2)
        for each in record._fields
        # 2.001 and 2.002 are the record's length and index.
        if 2 < each.tag < _IMAGE
    }
    header = partial(_text, message[0])
    return Transaction(header(9), header(5), header(14), fields, [*map(_picture, message.iter(10))])


def _picture(record: Any) -> Picture:
    field = partial(_text, record)
    return Picture(
        kind=field(3),
        taken_on=field(5),
        width=field(6),
        height=field(7),
        compression=field(11),
        colours=field(12),
        pose=field(20),
        angles=(field(21), *re.split("[,;]", field(25))[:2]),
        place=field(40),
        descriptors=field(42),
        content=None if record[_IMAGE] is None else partial(bytes, record[_IMAGE].value),
    )


def _text(record: Any, tag: int) -> str:
    return "" if record[tag] is None else _flat(record[tag].value, "; ")


def _flat(value: Any, separator: str) -> str:
    if isinstance(value, list):
        return separator.join(filter(None, (_flat(part, ", ") for part in value)))
    # nistitl gives one character for each byte, whatever the text's encoding.
    content = str(value or "").encode("latin-1")
    return content.decode(delimited.encoding_of(content) or "latin-1", "replace").strip()
