"""The parameters of a learned ranker. `analytics.core.fitting` estimates them."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import LEVELS, LOWEST
from retrieval.core.encoding import AnswerModel, CodingModel

# The log likelihood ratio above which a description is taken for a poor view. It offsets prior
# odds of about 20 to 1 against, since few witnesses are of that kind.
_POOR_VIEW_NATS = 3.0


@dataclass(frozen=True)
class Curves:
    """An answer costs min(weight * (value - centre) ** 2, cap) against a photo's value.

    All have shape (F, 5). Adding `floor` makes the cost a negative log probability: it changes
    no order, but says which answers to expect.
    """

    centre: NDArray[np.float64]
    weight: NDArray[np.float64]
    cap: NDArray[np.float64]
    floor: NDArray[np.float64]

    @classmethod
    def plain(cls, features: int, *, weight: float, cap: float) -> "Curves":
        """Curves centred on the answers themselves."""
        ones = np.ones((features, len(LEVELS)))
        return cls(centre=ones * LEVELS, weight=ones * weight, cap=ones * cap, floor=ones * 0)

    def scaled(self, factor: NDArray[np.float64]) -> "Curves":
        """With each feature's costs multiplied by its factor, shape (F,)."""
        return replace(self, weight=self.weight * factor[:, None], cap=self.cap * factor[:, None])

    def widened(self, added: int) -> "Curves":
        weight, cap = float(np.median(self.weight)), float(np.median(self.cap))
        plain = vars(Curves.plain(added, weight=weight, cap=cap))
        return Curves(**{name: np.vstack([each, plain[name]]) for name, each in vars(self).items()})


@dataclass(frozen=True)
class PoorView:
    """Witnesses whose answers scatter far more than most, and so pile up at the scales' ends."""

    curves: Curves
    # (F, 5) the log odds that each answer adds for its coming from such a witness.
    signs: NDArray[np.float64]

    def explains(self, answers: NDArray[np.uint8]) -> bool:
        """A likelihood-ratio test on the description alone, shape (F,)."""
        (features,) = answers.nonzero()
        return bool(self.signs[features, answers[features] - LOWEST].sum() > _POOR_VIEW_NATS)

    def widened(self, added: int) -> "PoorView":
        return PoorView(self.curves.widened(added), np.pad(self.signs, ((0, added), (0, 0))))


@dataclass(frozen=True)
class Learned:
    coding_model: CodingModel
    answer_model: AnswerModel
    curves: Curves
    poor_view: PoorView
    certainty: float  # the weight of an answer marked certain, at least 1
    skip_rate: NDArray[np.float64]  # (F,)
    # It was fitted on this many of the evidence's first rows.
    searches: int
    codings: int

    def widened(self, added: int) -> "Learned":
        return replace(
            self,
            coding_model=self.coding_model.widened(added),
            answer_model=self.answer_model.widened(added),
            curves=self.curves.widened(added),
            poor_view=self.poor_view.widened(added),
            skip_rate=np.pad(self.skip_rate, (0, added), "median"),
        )
