"""A coding as text: one character for each feature of its catalogue, in catalogue order."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, HIGHEST

NOT_ASSESSED = "-"


def pack(keys: Sequence[str], values: Mapping[str, int | None]) -> str:
    """None is "not visible". A key that is left out was not assessed."""
    return "".join(str(values[key] or BLANK) if key in values else NOT_ASSESSED for key in keys)


def unpack(keys: Sequence[str], packed: str) -> dict[str, int | None]:
    pairs = zip(keys, packed, strict=False)
    return {key: int(digit) or None for key, digit in pairs if digit != NOT_ASSESSED}


def from_levels(levels: NDArray[np.uint8]) -> str:
    return (levels + ord("0")).tobytes().decode()


def to_levels(characters: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Any shape. "Not visible" and "not assessed" both become BLANK."""
    levels = characters - np.uint8(ord("0"))
    levels[levels > HIGHEST] = BLANK
    return levels
