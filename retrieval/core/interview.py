"""What each question is expected to tell about who the person is."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import BLANK
from retrieval.core.matrix import tally
from retrieval.core.model import Model

# How many people stand for everyone who is still likely.
PANEL = 500
# Beliefs are held at this power. The ranker is overconfident, and the searches that cost most
# photos are those whose target is not yet among the favourites.
CAUTION = 0.7


@dataclass(frozen=True)
class Outlook:
    """What is still to be learned about who the person is. Each list has one entry a feature."""

    bits: list[float]  # what an answer is expected to tell
    answer_rates: list[float] | None  # how often witnesses can give one, if that has been learned
    photos: float  # the person's expected place, were the witness to start looking now
    people: int  # who pass the search's filters


def _entropy(odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return -(odds * np.log2(np.maximum(odds, 1e-300))).sum(axis=-1)


class Interviewer:
    """Weighs questions by the answers that a model expects of the people still likely."""

    def __init__(self, model: Model) -> None:
        self._odds = model.answer_odds
        self._noise = _entropy(self._odds)
        self._answer_rates = (1 - model.learned.skip_rate).tolist() if model.learned else None

    def outlook(
        self, codes: NDArray[np.uint8], surprise: NDArray[np.float32], missed: float, people: int
    ) -> Outlook:
        """From a panel's codes, shape (N, F), and its surprise in nats, shape (N,).

        The panel is a priority sample (Duffield, Lund & Thorup): favourites are sure to be on it,
        and each of the others stands for as much belief as the priority that just `missed` it.
        """
        if not len(codes):
            return Outlook([0.0] * codes.shape[1], self._answer_rates, photos=0.0, people=people)
        order = np.argsort(surprise)
        own = surprise[order].astype(np.float64)
        held = np.minimum(own, missed)
        belief = np.exp(held[0] - held)
        belief /= belief.sum()
        stands_for = np.exp(own - held)
        places = np.cumsum(stands_for) - (stands_for - 1) / 2
        bits = self._bits(codes[order], belief)
        return Outlook(bits.tolist(), self._answer_rates, float(belief @ places), people)

    def _bits(self, codes: NDArray[np.uint8], belief: NDArray[np.float64]) -> NDArray[np.float64]:
        """Each answer's mutual information with who the person is, in bits, shape (F,).

        That is H(answer) - H(answer | person), times the chance that the feature was visible.
        `codes` has shape (N, F), and `belief` (N,) sums to 1.
        """
        mass = tally(codes, belief[:, None])
        mass[:, BLANK] = 0
        visible = mass.sum(axis=1)
        mass /= np.maximum(visible, 1e-300)[:, None]
        answers = (mass[:, None] @ self._odds)[:, 0]
        bits = _entropy(answers) - np.einsum("fc,fc->f", mass, self._noise)
        return np.maximum(bits, 0) * visible
