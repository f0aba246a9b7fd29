"""What a witness is expected to answer, and how far from that they stray."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Searches
from analytics.core.fitting.shrinkage import ratio, shrink
from analytics.core.fitting.structure import Predicted, Structure, read_each
from analytics.core.rows import fixed_sample, of_photos, second_codings, take
from mugshots.core.scale import BLANK
from retrieval.core.encoding import Reader, Reading, Response
from retrieval.core.records import Codings

_MOST_SECOND_CODINGS = 5_000
# No answer is taken as more exact than the width of a level allows.
_LEAST_VARIANCE = 0.15


@dataclass(frozen=True)
class Pairs:
    """N descriptions, each beside the codings of the face that it describes."""

    reading: Reading
    answers: NDArray[np.uint8]  # (N, F)
    lean: NDArray[np.floating] | float  # the describer's known bias
    # (N, F) how much each cell counts: 0 unless both sides saw the feature.
    weight: NDArray[np.float64]

    @classmethod
    def of_searches(
        cls, reader: Reader, codings: Codings, searches: Searches, predicted: Predicted = None
    ) -> "Pairs":
        targets, row = np.unique(searches.target, return_inverse=True)
        shift = predicted(targets) if predicted else None
        whole = reader.read(of_photos(codings, targets), len(targets), shift)
        reading = Reading(whole.implied[row], whole.own[row], whole.weight[row])
        both = (reading.weight > 0) & (searches.answers != BLANK)
        return cls(reading, searches.answers, 0.0, both.astype(np.float64))

    @classmethod
    def of_second_codings(
        cls, reader: Reader, codings: Codings, predicted: Predicted = None
    ) -> "Pairs":
        """Each of a photo's two codings plays the witness for the other, at half weight."""
        first, last = second_codings(codings)
        kept = fixed_sample(len(first), _MOST_SECOND_CODINGS)
        coded = take(codings, np.concatenate([first[kept], last[kept]]))
        playing = take(codings, np.concatenate([last[kept], first[kept]]))
        reading = read_each(reader, coded, predicted)
        lean = playing.values - reader.raters.correct(playing)[0]
        return cls(
            reading, playing.values, lean, ((reading.weight > 0) & (playing.values != BLANK)) / 2
        )

    def errors(self, response: Response) -> NDArray[np.float64]:
        """Answers less what was expected, shape (N, F); 0 where a cell does not count."""
        error = self.answers - self.lean - response.expected(self.reading).astype(np.float64)
        return error * (self.weight > 0)


def first_guess(structure: Structure) -> Response:
    """Before any evidence: about half of what is peculiar to a coding is the coder's noise."""
    own = structure.own_variance
    gain = own / (own + np.median(own))
    mean, halo = structure.reader.mean, np.zeros_like(structure.reader.regression)
    return Response(mean, np.ones_like(own), gain, own * (1 - gain**2), halo)


def update(prior: Response, pairs: Pairs) -> Response:
    """Regress each feature's answers on `implied` and `own`, shrinking towards the prior.

    Three coefficients a feature, where a ridge regression on all codings would need F, is what
    lets a few dozen descriptions be enough.
    """
    response, count = prior, pairs.weight.sum(axis=0)

    def refine(name: str, predictor: NDArray | float, spread: float) -> Response:
        size = (pairs.weight * predictor**2).sum(axis=0)
        step = ratio((pairs.weight * predictor * pairs.errors(response)).sum(axis=0), size)
        origin = getattr(prior, name)
        # Levels are shrunk as shifts from the prior: a high mean does not call for a higher one.
        base = origin if name == "mean" else 0
        value = base + shrink(
            getattr(response, name) + step - base, size / response.variance, origin - base, spread
        )
        change: dict[str, Any] = {name: value if name == "mean" else value.clip(0, 1.5)}
        return replace(response, **change)

    for _ in range(3):
        response = refine("mean", 1.0, spread=0.6)
        response = refine("gain", response.own_signal(pairs.reading), spread=0.3)
        response = refine("slope", pairs.reading.implied, spread=0.3)
        squares = (pairs.weight * pairs.errors(response) ** 2).sum(axis=0)
        observed = np.log((squares + response.variance) / (count + 1))
        variance = np.exp(shrink(observed, count / 3, np.log(prior.variance), spread=1))
        response = replace(response, variance=np.maximum(variance, _LEAST_VARIANCE))
    return response
