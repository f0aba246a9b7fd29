"""The coding matrix: one byte for each photo and feature, stored feature by feature."""

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, HIGHEST, LOWEST

# Codes per scale point. The mean of up to six raters is a whole number of them.
STEPS = 60
CODES = 256
# The matrix grows by whole segments, so that growing never copies it.
SEGMENT = 65_536


def to_code(value: NDArray[np.floating]) -> NDArray[np.uint8]:
    """Scale values as codes 1 to 241. Code 0 stays free for BLANK."""
    return (np.rint((np.clip(value, LOWEST, HIGHEST) - LOWEST) * STEPS) + 1).astype(np.uint8)


def from_code(code: NDArray[np.integer]) -> NDArray[np.float64]:
    return (code - 1.0) / STEPS + LOWEST


class Matrix:
    """Codes of shape (F, rows), and how often each occurs among the photos that count."""

    def __init__(self, features: int) -> None:
        self.features = features
        self.segments: list[NDArray[np.uint8]] = []
        self._tally = np.zeros((features, CODES), dtype=np.int64)

    def read(self, rows: NDArray[np.int64]) -> NDArray[np.uint8]:
        """Codes of shape (F, len(rows))."""
        codes = np.empty((self.features, len(rows)), dtype=np.uint8)
        number, offset = np.divmod(rows, SEGMENT)
        for each in np.unique(number):
            inside = number == each
            codes[:, inside] = self.segments[each].take(offset[inside], axis=1)
        return codes

    def write(self, rows: NDArray[np.int64], codes: NDArray[np.uint8]) -> None:
        """Replace the rows' codes, shape (F, len(rows)). An all-blank row counts for nothing."""
        number, offset = np.divmod(rows, SEGMENT)
        while len(self.segments) <= number.max(initial=-1):
            self.segments.append(np.zeros((self.features, SEGMENT), dtype=np.uint8))
        for each in np.unique(number):
            inside = number == each
            columns, arriving = offset[inside], codes.compress(inside, axis=1)
            for line, tally, new in zip(self.segments[each], self._tally, arriving, strict=True):
                tally -= np.bincount(line[columns], minlength=CODES)
                tally += np.bincount(new, minlength=CODES)
                line[columns] = new
        self._tally[:, BLANK] = 0

    def shares(self, features: NDArray[np.int64]) -> NDArray[np.float64]:
        """Each code's share of the photos where the feature is visible, (len(features), CODES)."""
        tally = self._tally[features]
        return tally / np.maximum(tally.sum(axis=1, keepdims=True), 1)
