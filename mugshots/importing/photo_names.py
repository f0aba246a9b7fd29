"""Finding a booking number in a photo's file name. In doubt, the photo is left for a person."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from ledger.refusals import Invalid
from mugshots.core import keys

_WORD = re.compile(r"[^\W_]+")
# Not any ending, or john.smith.jpg and john.jones.jpg would be one name.
_EXTENSION = re.compile(
    r"(\.(jpe?g?|jfif|mpo|png|tiff?|bmp|dib|webp|jp2|j2[kc]|jp[xf]|hei[cf]|hif|gif|img|dat))+$",
    re.IGNORECASE,
)
# A camera's or a scanner's own count, or the date and time at which it took the picture.
_COUNTER = re.compile(
    r"(?<![^\W_])(?:(?:mv|c)?img|imgp|dsc[nf]?|dcp|dji|pict|pxl|sam|scan|win|wp|mg|screenshot)"
    r"[ _-]+(?:\d{8}(?:[_-]\d+)+|\d{1,5})(?![^\W_])"
    r"|^1\d\d_\d{4}$",
    re.IGNORECASE,
)
_MOST_WORDS = 12


def stem(name: str) -> str:
    return _EXTENSION.sub("", PurePosixPath(name.replace("\\", "/")).name)


def has_image_extension(name: str) -> bool:
    return bool(_EXTENSION.search(name))


def candidates(name: str) -> list[str]:
    """Every stretch of whole words in the file's name, and the name of its folder."""
    text = stem(name)
    words = list(_WORD.finditer(text))[:_MOST_WORDS]
    stretches = (text[a.start() : b.end()] for i, a in enumerate(words) for b in words[i:])
    return list(filter(None, dict.fromkeys([text, *stretches, PurePosixPath(name).parent.name])))


def booking_in(name: str, numbers: Mapping[str, str]) -> str:
    """The key of the booking that it names. `numbers` gives the known ones by their keys."""
    text, folder = stem(name), PurePosixPath(name).parent.name
    key, folder_key = keys.identifier(text), keys.identifier(folder)
    if key in numbers:
        # 00412/1.jpg is not booking 00001, whereas 2024/00412.jpg is booking 00412.
        surely = text.upper() == numbers[key].upper() and len(text) >= len(folder)
        if folder_key in numbers and folder_key != key and not surely:
            raise Invalid("The file's name and its folder's are the numbers of two bookings.")
        return key
    # IMG_3001.jpg is a camera's 3,001st picture, and not booking 3001.
    uncounted = PurePosixPath(folder, _COUNTER.sub("camera", text)).as_posix()
    # Part of a name counts only as the number is written, or 00999_1.jpg would be booking 00001.
    found = [
        part
        for part in candidates(uncounted)
        if numbers.get(keys.identifier(part), "").upper() == part.upper()
        and (len(part) > 2 or _WORD.findall(text)[:1] == [part])
        # Nor as one half of a longer number, such as 2024 in 2024-00999.
        and not re.search(rf"\d-{re.escape(part)}|{re.escape(part)}-\d\d", text)
    ]
    longest = [part for part in found if not any(_within(part, other) for other in found)]
    if not longest:
        raise Invalid("No booking has a number that is in this file's name.")
    if len(longest) > 1:
        raise Invalid("The file's name holds the numbers of two bookings.")
    return keys.identifier(longest[0])


def _within(part: str, other: str) -> bool:
    return part != other and part in candidates(other)
