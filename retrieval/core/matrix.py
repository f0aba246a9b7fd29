"""The coding matrix: one byte for each photo and feature, stored feature by feature."""

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, HIGHEST, LOWEST

# Codes per scale point. The mean of up to six raters is a whole number of them.
STEPS = 60
CODES = 256
# Photos that are scanned together, so that their running costs stay in the first-level cache.
TILE = 4096
# The matrix grows by whole segments, so that growing never copies it.
SEGMENT = 64 * TILE
# Segments start on a huge page, so that the kernel can map them with few entries.
_HUGE_PAGE = 2**21


def code_position(value: NDArray[np.floating]) -> NDArray[np.floating]:
    """Where scale values lie among the codes: 1 to 241. Code 0 stays free for BLANK."""
    return value * STEPS + (1 - LOWEST * STEPS)


def to_code(value: NDArray[np.floating]) -> NDArray[np.uint8]:
    return np.rint(code_position(value.clip(LOWEST, HIGHEST))).astype(np.uint8)


def from_code(code: NDArray[np.integer]) -> NDArray[np.float64]:
    return (code - 1.0) / STEPS + LOWEST


class CodeMatrix:
    """Codes in segments of shape (tiles, F, TILE), and a tally of each feature's codes."""

    def __init__(self, features: int) -> None:
        self.features = features
        self.segments: list[NDArray[np.uint8]] = []
        self._tally = np.zeros((features, CODES), dtype=np.int64)
        # Each code's share of the photos on which the feature is visible, shape (F, CODES).
        self.shares = np.zeros((features, CODES))
        # On how many photos each feature is visible, shape (F,).
        self.visible = np.zeros(features, dtype=np.int64)

    def read(self, rows: NDArray[np.int64]) -> NDArray[np.uint8]:
        """Codes of shape (len(rows), F)."""
        codes = np.empty((len(rows), self.features), dtype=np.uint8)
        for inside, segment, tile, column in self._locate(rows):
            codes[inside] = segment[tile, :, column]
        return codes

    def write(self, rows: NDArray[np.int64], codes: NDArray[np.uint8]) -> None:
        """Replace the rows' codes, shape (len(rows), F). An all-blank row counts for nothing."""
        while len(self.segments) * SEGMENT <= rows.max(initial=-1):
            self.segments.append(self._new_segment())
        for inside, segment, tile, column in self._locate(rows):
            old = segment[tile, :, column]
            self._tally += tally(codes[inside]) - tally(old[old.any(axis=1)])
            segment[tile, :, column] = codes[inside]
        self._tally[:, BLANK] = 0
        self.visible = self._tally.sum(axis=1)
        self.shares = self._tally / np.maximum(self.visible[:, None], 1)

    def _locate(self, rows: NDArray[np.int64]) -> list[tuple[NDArray, ...]]:
        """For each segment: which of the rows lie in it, the segment, their tiles and columns."""
        number, offset = np.divmod(rows, SEGMENT)
        return [
            (inside, segment, *np.divmod(offset[inside], TILE))
            for each, segment in enumerate(self.segments)
            if (inside := number == each).any()
        ]

    def _new_segment(self) -> NDArray[np.uint8]:
        size = self.features * SEGMENT
        memory = np.zeros(size + 2 * _HUGE_PAGE, dtype=np.uint8)
        start = -memory.ctypes.data % _HUGE_PAGE
        return memory[start : start + size].reshape(-1, self.features, TILE)


def tally(codes: NDArray[np.uint8], weights: NDArray[np.floating] | None = None) -> NDArray:
    """How many of the N photos, or what weight of them, has each code. (N, F) to (F, CODES).

    `weights` has shape (N, 1) or (N, F).
    """
    features = codes.shape[1]
    cells = (codes + np.arange(features) * CODES).ravel()
    spread = None if weights is None else np.broadcast_to(weights, codes.shape).ravel()
    return np.bincount(cells, spread, features * CODES).reshape(features, CODES)
