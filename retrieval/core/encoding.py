"""From all of a photo's codings to one value for each feature."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK
from retrieval.core.records import Codings

# Deviations and regression weights sit on these grids, so that float32 sums of their products
# are exact. Otherwise BLAS would round a photo differently in a batch than on its own.
_DEVIATION_GRID = 64
WEIGHT_GRID = 2048
# Cells encoded at a time, which keeps the temporaries in cache.
_BATCH_CELLS = 100_000
_TINY = np.float32(1e-6)


def batches(codings: Codings, photos: int) -> Iterator[tuple[slice, Codings]]:
    """Runs of photos, each with its codings, whose `photo` counts from the start of the run."""
    order = np.argsort(codings.photo, kind="stable")
    photo = codings.photo[order]
    size = _BATCH_CELLS // codings.values.shape[1]
    for start in range(0, photos, size):
        run = slice(start, min(start + size, photos))
        rows = order[slice(*np.searchsorted(photo, [run.start, run.stop]))]
        yield run, Codings(codings.photo[rows] - start, codings.rater[rows], codings.values[rows])


def pool(
    photo: NDArray[np.int64], values: NDArray, weights: NDArray, photos: int
) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """The weighted mean of each photo's codings, and their total weight: both (photos, F)."""
    terms = (values * weights).astype(np.float32, copy=False), weights
    total, weight = np.zeros((2, photos, values.shape[1]), dtype=np.float32)
    # Everyone's first coding, then the second codings, and so on: far faster than np.add.at.
    waiting = np.arange(len(photo))
    while len(waiting):
        owners, first = np.unique(photo[waiting], return_index=True)
        total[owners] += terms[0][waiting[first]]
        weight[owners] += terms[1][waiting[first]]
        waiting = np.delete(waiting, first)
    return total / np.maximum(weight, _TINY), weight


@dataclass(frozen=True)
class Raters:
    """The habits of R raters. Anyone else has no bias and a weight of 1."""

    keys: NDArray[np.int64]  # (R,)
    bias: NDArray[np.float64]  # (R, F) scale points above the other raters
    weight: NDArray[np.float64]  # (R, F) how many typical codings one of theirs is worth

    def rows(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """Each key's row, or R for a stranger."""
        distinct, inverse = np.unique(keys, return_inverse=True)
        row_of = {key: row for row, key in enumerate(self.keys.tolist())}
        rows = [row_of.get(key, len(row_of)) for key in distinct.tolist()]
        return np.array(rows, dtype=np.int64)[inverse]

    def correct(self, codings: Codings) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """The codings less their raters' bias, and their weights, 0 where BLANK: both (C, F)."""
        rows, stranger = self.rows(codings.rater), np.ones((1, codings.values.shape[1]))
        bias = np.concatenate([self.bias, 0 * stranger], dtype=np.float32)
        weight = np.concatenate([self.weight, stranger], dtype=np.float32)
        return codings.values - bias[rows], weight[rows] * (codings.values != BLANK)


@dataclass(frozen=True)
class Reading:
    """Pooled codings, split as mean + implied + own. All have shape (P, F)."""

    implied: NDArray[np.floating]  # what the photo's other features say of this one
    own: NDArray[np.floating]  # what only this feature's codings say; 0 where not visible
    weight: NDArray[np.floating]  # how many typical codings saw the feature


@dataclass(frozen=True)
class Reader:
    """What the gallery teaches about codings."""

    raters: Raters
    mean: NDArray[np.float64]  # (F,)
    # (F, F) column f regresses feature f on the others, in units of 1 / WEIGHT_GRID.
    regression: NDArray[np.int64]
    # (F, 6) how far above its number each level really lies. BLANK's entry is 0.
    spacing: NDArray[np.float64]

    def values(self, codings: Codings) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """What each coding means, and its weight: both (C, F)."""
        values, weight = self.raters.correct(codings)
        cells = codings.values + np.arange(0, self.spacing.size, self.spacing.shape[1])
        return values + self.spacing.astype(np.float32).take(cells), weight

    def read(
        self, codings: Codings, photos: int, predicted: NDArray[np.float32] | None = None
    ) -> Reading:
        """`predicted`, shape (photos, F), is how far above the mean the photos themselves look.

        It is one more thing that implies a feature, and the codings then speak only to the rest.
        """
        level, weight = pool(codings.photo, *self.values(codings), photos)
        seen = weight > 0
        if predicted is not None:
            level -= predicted
        deviation = _on_grid(level - self.mean.astype(np.float32)) * seen
        regression = self.regression.astype(np.float32) / WEIGHT_GRID
        # A feature that was not visible first takes the value that the others imply.
        implied = (deviation + _on_grid(deviation @ regression) * ~seen) @ regression
        own = (deviation - implied) * seen
        return Reading(implied if predicted is None else implied + predicted, own, weight)


@dataclass(frozen=True)
class Response:
    """How witnesses answer: mean + slope * implied + gain * own + implied @ halo.

    `variance` is that of the rest. All but `halo` have shape (F,).
    """

    mean: NDArray[np.float64]
    slope: NDArray[np.float64]
    gain: NDArray[np.float64]
    variance: NDArray[np.float64]
    # (F, F) how other features sway witnesses and not coders, in units of 1 / WEIGHT_GRID.
    halo: NDArray[np.int64]

    @property
    def reliability(self) -> NDArray[np.float64]:
        """The share of one coding's `own` that is true of the face rather than coder noise."""
        return (self.gain / np.maximum(self.slope, _TINY)).clip(0.05, 0.95)

    def own_signal(self, reading: Reading) -> NDArray[np.floating]:
        """`own`, trusted more as codings add up: n / (1 + (n - 1) r), after Spearman and Brown."""
        reliability, weight = self.reliability.astype(np.float32), reading.weight
        return reading.own * weight / (1 + (weight - 1) * reliability)

    def expected(self, reading: Reading) -> NDArray[np.floating]:
        mean, slope, gain = np.array([self.mean, self.slope, self.gain], dtype=np.float32)
        expected = mean + slope * reading.implied + gain * self.own_signal(reading)
        if self.halo.any():
            expected += _on_grid(reading.implied) @ (self.halo.astype(np.float32) / WEIGHT_GRID)
        return expected


def _on_grid(values: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.rint(values * _DEVIATION_GRID) / _DEVIATION_GRID
