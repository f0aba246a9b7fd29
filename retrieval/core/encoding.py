"""From all of a photo's codings to one value for each feature."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK, HIGHEST, LOWEST
from retrieval.core.records import Codings

# Deviations and regression weights sit on these grids, so that float32 sums of their products
# are exact. Otherwise BLAS would round a photo differently in a batch than on its own.
_DEVIATION_GRID = 64
WEIGHT_GRID = 2048
MIDDLE = (LOWEST + HIGHEST) / 2
# Cells encoded at a time, which keeps the temporaries in cache.
_BATCH_CELLS = 100_000
# Stands in for a divisor of zero.
_TINY = np.float32(1e-6)
# No coding is taken for pure noise, or for perfect.
_RELIABILITY_RANGE = 0.05, 0.95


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
class RaterBias:
    """How many scale points each of R raters codes above the others. Anyone else has no bias."""

    keys: NDArray[np.int64]  # (R,)
    bias: NDArray[np.float64]  # (R, F)

    def rows(self, keys: NDArray[np.int64]) -> NDArray[np.int64]:
        """Each key's row, or R for a stranger."""
        distinct, inverse = np.unique(keys, return_inverse=True)
        row_of = {key: row for row, key in enumerate(self.keys.tolist())}
        rows = [row_of.get(key, len(row_of)) for key in distinct.tolist()]
        return np.array(rows, dtype=np.int64)[inverse]

    def of(self, codings: Codings) -> NDArray[np.float32]:
        """The bias in each coding, shape (C, F)."""
        stranger = np.zeros((1, codings.values.shape[1]))
        return np.concatenate([self.bias, stranger], dtype=np.float32)[self.rows(codings.rater)]

    def correct(self, codings: Codings) -> tuple[NDArray[np.floating], NDArray[np.bool_]]:
        """The codings less their raters' bias, and where they are not BLANK: both (C, F)."""
        return codings.values - self.of(codings), codings.values != BLANK


@dataclass(frozen=True)
class Decomposition:
    """Pooled codings, split as mean + implied + own. All have shape (P, F)."""

    implied: NDArray[np.floating]  # what the photo's other features say of this one
    own: NDArray[np.floating]  # the residual, which only its own codings say; 0 if not visible
    count: NDArray[np.floating]  # how many codings saw the feature


@dataclass(frozen=True)
class CodingModel:
    """The linear regression of each coded feature on all the others."""

    raters: RaterBias
    mean: NDArray[np.float64]  # (F,)
    # (F, F) column f holds the weights for feature f, in units of 1 / WEIGHT_GRID.
    regression: NDArray[np.int64]

    def decompose(
        self, codings: Codings, photos: int, predicted: NDArray[np.float32] | None = None
    ) -> Decomposition:
        """implied = predicted + (coded - mean - predicted) @ regression, and `own` is the rest.

        `predicted`, shape (photos, F), is how far above the mean the photos themselves look.
        """
        level, count = pool(codings.photo, *self.raters.correct(codings), photos)
        seen = count > 0
        if predicted is not None:
            level -= predicted
        deviation = _on_grid(level - self.mean.astype(np.float32)) * seen
        regression = self.regression.astype(np.float32) / WEIGHT_GRID
        # A feature that was not visible first takes the value that the others imply.
        implied = (deviation + _on_grid(deviation @ regression) * ~seen) @ regression
        own = (deviation - implied) * seen
        return Decomposition(implied if predicted is None else implied + predicted, own, count)

    def widened(self, added: int) -> "CodingModel":
        """Appended features have no bias, and no ties to the others."""
        return CodingModel(
            RaterBias(self.raters.keys, np.pad(self.raters.bias, ((0, 0), (0, added)))),
            mean=np.pad(self.mean, (0, added), constant_values=MIDDLE),
            regression=np.pad(self.regression, (0, added)),
        )


@dataclass(frozen=True)
class AnswerModel:
    """A witness's answer is mean + slope * implied + gain * own, with an error of `variance`.

    All have shape (F,).
    """

    mean: NDArray[np.float64]
    slope: NDArray[np.float64]
    gain: NDArray[np.float64]
    variance: NDArray[np.float64]

    @property
    def reliability(self) -> NDArray[np.float64]:
        """The share of one coding's `own` that is true of the face rather than coder noise."""
        return (self.gain / np.maximum(self.slope, _TINY)).clip(*_RELIABILITY_RANGE)

    def own_signal(self, parts: Decomposition) -> NDArray[np.floating]:
        """`own`, trusted more as codings add up, by the Spearman-Brown formula. (P, F).

        The mean of n codings of reliability r is n / (1 + (n - 1) r) times as reliable as one.
        """
        reliability = self.reliability.astype(np.float32)
        return parts.own * parts.count / (1 + (parts.count - 1) * reliability)

    def expected(self, parts: Decomposition) -> NDArray[np.floating]:
        """The answer to expect for each photo and feature, shape (P, F)."""
        mean, slope, gain = np.array([self.mean, self.slope, self.gain], dtype=np.float32)
        return mean + slope * parts.implied + gain * self.own_signal(parts)

    def widened(self, added: int) -> "AnswerModel":
        """Appended features count as the median one does."""
        return AnswerModel(
            mean=np.pad(self.mean, (0, added), constant_values=MIDDLE),
            slope=np.pad(self.slope, (0, added), "median"),
            gain=np.pad(self.gain, (0, added), "median"),
            variance=np.pad(self.variance, (0, added), "median"),
        )


def _on_grid(values: NDArray[np.floating]) -> NDArray[np.floating]:
    return np.rint(values * _DEVIATION_GRID) / _DEVIATION_GRID
