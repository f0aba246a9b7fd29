"""What a witness is expected to answer, and how far from that they stray."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Searches
from analytics.core.fitting.covariance import Predicted, decompose_each
from analytics.core.fitting.shrinkage import ratio, shrink
from analytics.core.rows import fixed_sample, of_photos, second_codings, take
from mugshots.core.scale import BLANK
from retrieval.core.encoding import AnswerModel, CodingModel, Decomposition
from retrieval.core.records import Codings

# More than this no longer improve three coefficients a feature.
_MOST_SECOND_CODINGS = 5_000
_SWEEPS = 3
# Prior standard deviations of how far new evidence moves all features at once.
_MEAN_SPREAD = 0.6
_COEFFICIENT_SPREAD = 0.3
_LOG_VARIANCE_SPREAD = 1.0
# A witness may exaggerate what a coding says, but does not reverse it.
_COEFFICIENT_RANGE = 0, 1.5
# The log of a variance over n errors has a variance of 2 / n if they are normal. Real errors
# have heavier tails.
_LOG_VARIANCE_NOISE = 3
# No answer is taken as more exact than the width of a level allows.
_LEAST_VARIANCE = 0.15


@dataclass(frozen=True)
class Pairs:
    """N descriptions, each beside the codings of the face that it describes."""

    coded: Decomposition
    answers: NDArray[np.uint8]  # (N, F)
    bias: NDArray[np.floating] | float  # the describer's, where it is known
    # (N, F) how much each cell counts: 0 unless both sides saw the feature.
    weight: NDArray[np.float64]

    @classmethod
    def of_searches(
        cls, model: CodingModel, codings: Codings, searches: Searches, predicted: Predicted
    ) -> "Pairs":
        targets, row = np.unique(searches.target, return_inverse=True)
        shift = predicted(targets) if predicted else None
        whole = model.decompose(of_photos(codings, targets), len(targets), shift)
        coded = Decomposition(whole.implied[row], whole.own[row], whole.count[row])
        both = (coded.count > 0) & (searches.answers != BLANK)
        return cls(coded, searches.answers, 0.0, both.astype(np.float64))

    @classmethod
    def of_second_codings(
        cls, model: CodingModel, codings: Codings, predicted: Predicted
    ) -> "Pairs":
        """Each of a photo's two codings plays the witness for the other, at half weight."""
        first, last = second_codings(codings)
        kept = fixed_sample(len(first), _MOST_SECOND_CODINGS)
        staying = take(codings, np.concatenate([first[kept], last[kept]]))
        playing = take(codings, np.concatenate([last[kept], first[kept]]))
        coded = decompose_each(model, staying, predicted)
        both = (coded.count > 0) & (playing.values != BLANK)
        return cls(coded, playing.values, model.raters.of(playing), both / 2)

    def errors(self, model: AnswerModel) -> NDArray[np.float64]:
        """Answers less what was expected, shape (N, F); 0 where a cell does not count."""
        error = self.answers - self.bias - model.expected(self.coded).astype(np.float64)
        return error * (self.weight > 0)


def prior_answer_model(mean: NDArray[np.float64], own_variance: NDArray[np.float64]) -> AnswerModel:
    """Before any evidence: about half of what is peculiar to a coding is the coder's noise."""
    gain = own_variance / (own_variance + np.median(own_variance))
    return AnswerModel(mean, np.ones_like(gain), gain, own_variance * (1 - gain**2))


def update(prior: AnswerModel, pairs: Pairs) -> AnswerModel:
    """Regress each feature's answers on `implied` and `own`, by coordinate descent.

    Each step finds one coefficient of every feature by least squares, with the others held, and
    then `shrink`s those F estimates towards the prior. Three coefficients a feature, where a
    ridge regression on all codings would need F, is what lets a few dozen descriptions be enough.
    """
    model, count = prior, pairs.weight.sum(axis=0)
    for _ in range(_SWEEPS):
        # Means are shrunk as shifts from the prior: a high mean does not call for a higher one.
        step, precision = _least_squares_step(model, pairs, 1.0)
        shift = shrink(model.mean + step - prior.mean, precision, 0 * step, _MEAN_SPREAD)
        model = replace(model, mean=prior.mean + shift)

        step, precision = _least_squares_step(model, pairs, model.own_signal(pairs.coded))
        gain = shrink(model.gain + step, precision, prior.gain, _COEFFICIENT_SPREAD)
        model = replace(model, gain=gain.clip(*_COEFFICIENT_RANGE))

        step, precision = _least_squares_step(model, pairs, pairs.coded.implied)
        slope = shrink(model.slope + step, precision, prior.slope, _COEFFICIENT_SPREAD)
        model = replace(model, slope=slope.clip(*_COEFFICIENT_RANGE))

        # The variance so far counts as one more error, which keeps the logarithm finite.
        squares = (pairs.weight * pairs.errors(model) ** 2).sum(axis=0) + model.variance
        observed, precision = np.log(squares / (count + 1)), count / _LOG_VARIANCE_NOISE
        log_variance = shrink(observed, precision, np.log(prior.variance), _LOG_VARIANCE_SPREAD)
        model = replace(model, variance=np.maximum(np.exp(log_variance), _LEAST_VARIANCE))
    return model


def _least_squares_step(
    model: AnswerModel, pairs: Pairs, predictor: NDArray[np.floating] | float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The slope of the errors e on a predictor x, sum(w x e) / sum(w x²), and its precision."""
    squares = (pairs.weight * predictor**2).sum(axis=0)
    products = (pairs.weight * predictor * pairs.errors(model)).sum(axis=0)
    return ratio(products, squares), squares / model.variance
