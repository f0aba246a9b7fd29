"""How a ranker uses codings predicted from photos. docs/photo-model.md gives the method."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK
from retrieval.core.compiling import compiled
from retrieval.core.encoding import MIDDLE, AnswerModel, CodingModel
from retrieval.core.matrix import CODES, from_code

_VALUE_OF_CODE = from_code(np.arange(CODES)).astype(np.float32)


@dataclass(frozen=True)
class PredictionWeights:
    """What each feature's prediction is worth, and how to rank a photo on predictions alone."""

    centre: NDArray[np.float64]  # (F,) the mean prediction
    earned: NDArray[np.float64]  # (F,) how far held-out codings follow it; 0 if they do not
    # An uncoded photo's cost is multiplied by `weight`, and each answer then adds its
    # `offset`, shape (F, 5). That makes every answer as likely of uncoded photos as of coded ones.
    weight: float
    offset: NDArray[np.float64]

    def seen(self, predicted: NDArray[np.uint8]) -> NDArray[np.bool_]:
        """Where a prediction counts, shape (P, F)."""
        return (predicted != BLANK) & (self.earned > 0)

    def deviation(self, predicted: NDArray[np.uint8]) -> NDArray[np.float32]:
        """How far above the mean the predictions put each photo and feature."""
        centre, earned = np.array([self.centre, self.earned], dtype=np.float32)
        return (_VALUE_OF_CODE[predicted] - centre) * earned * (predicted != BLANK)

    def widened(self, added: int) -> "PredictionWeights":
        return PredictionWeights(
            centre=np.pad(self.centre, (0, added), constant_values=MIDDLE),
            earned=np.pad(self.earned, (0, added)),
            weight=self.weight,
            offset=np.pad(self.offset, ((0, added), (0, 0))),
        )


@dataclass(frozen=True)
class CodingTrust:
    """How codings and predictions combine, and what the result is worth. All have shape (F,).

    A ranker stored without it lets no prediction move a coded photo, unless it has a blend.
    """

    # The share of one coding's gap that is true of the face, and not the coder's noise: its gap
    # from a prediction, and from the gallery's mean.
    beside: NDArray[np.float64]
    alone: NDArray[np.float64]
    # The Euclidean ranker's weight on each feature: 1 over the variance of an answer's error.
    precision: NDArray[np.float64]

    def share(self, predicted: NDArray[np.bool_], count: NDArray[np.floating]) -> NDArray:
        """For the mean of `count` codings, by the Spearman-Brown formula. All are (P, F)."""
        one = np.where(predicted, self.beside.astype(np.float32), self.alone.astype(np.float32))
        return np.asarray(count * one / (1 + (count - 1) * one))

    def widened(self, added: int) -> "CodingTrust":
        return CodingTrust(*(np.pad(each, (0, added), "median") for each in vars(self).values()))


@dataclass(frozen=True)
class Blend:
    """Stands in for a learned ranker's two regressions on a photo that has a prediction."""

    coding_model: CodingModel
    answer_model: AnswerModel

    def widened(self, added: int) -> "Blend":
        return Blend(self.coding_model.widened(added), self.answer_model.widened(added))


@compiled
def rescale_uncoded(
    costs: NDArray[np.float32], uncoded: NDArray[np.bool_], weight: np.float32, offset: np.float32
) -> None:
    for row in range(len(costs)):
        cost = costs[row]
        costs[row] = cost * weight + offset if uncoded[row] else cost
