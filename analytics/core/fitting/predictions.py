"""The weights that predictions and codings have earned, and how uncoded photos are ranked."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence
from analytics.core.fitting.covariance import Predicted
from analytics.core.fitting.shrinkage import ratio, shrink
from analytics.core.promotion import MIN_TARGETS
from analytics.core.rows import first_and_last, fixed_sample, of_photos, take, usable
from mugshots.core.scale import BLANK, LEVELS
from retrieval.core.encoding import MIDDLE, pool
from retrieval.core.matrix import from_code, tally, to_code
from retrieval.core.model import Model
from retrieval.core.predictions import CodingTrust, PredictionWeights
from retrieval.core.records import Codings
from retrieval.core.serialization import rounded

# Of 90 features that the model cannot see, this lets one through in about every tenth fit.
_STANDARD_ERRORS = 3.0
# Codings should follow predictions with a slope of 1. This is its prior standard deviation.
_SLOPE_SPREAD = 0.15
# Below the first slope, codings have refuted the predictions.
_LEAST_EARNED, _MOST_EARNED = 0.25, 1.5
# So many imaginary codings, each a point off, start the estimate of an error.
_PRIOR_CODINGS = 3
# Each feature's error is pulled towards all features', as if by so many codings.
_POOLED_CODINGS = 15
# What a witness's memory adds to the error of a coder who has the photo in view.
_MEMORY_VARIANCE = 0.2
# The trust in a coding until second codings measure it, and how far they may move it. It starts
# low because too much trust adds noise to coded photos, while too little only wastes some.
_LEAST_PRIOR_TRUST, _MOST_PRIOR_TRUST = 0.12, 0.6
_TRUST_SPREAD = 0.3
_TRUST_RANGE = 0.05, 0.95
# Most of what is true of a feature is peculiar to it, so the trust is a multiple of what is shared.
_TRUE_PER_SHARED = 3.0
# Below 1, an inaccurate witness, whose costs are all high, would favour every uncoded photo.
_LEAST_WEIGHT, _MOST_WEIGHT = 1.0, 2.0
# All photos share one set of curves, so this share of them must have a prediction to blend any.
_BLENDED_SHARE = 0.75
# Photos that the weights are fitted on.
_SAMPLE = 20_000


@dataclass(frozen=True)
class Calibration:
    """The simple regression of people's codings on held-out predictions. All have shape (F,)."""

    count: NDArray[np.int64]
    correlation: NDArray[np.float64]
    earned: NDArray[np.float64]  # the slope, which is 1 until codings say otherwise; 0 if refuted
    error: NDArray[np.float64]  # the mean squared difference

    @classmethod
    def of(cls, predicted: NDArray, coded: NDArray, both: NDArray[np.bool_]) -> "Calibration":
        """The arguments have shape (N, F), and only the cells in `both` count."""
        count, x, y = both.sum(axis=0), _centred(predicted, both), _centred(coded, both)
        xx, xy, yy = ((a * b).sum(axis=0).round(9) for a, b in ((x, x), (x, y), (y, y)))
        squares = ((coded - predicted) ** 2 * both).sum(axis=0)
        prior = (
            (yy - ratio(xy**2, xx) + _PRIOR_CODINGS) / (count + _PRIOR_CODINGS) / _SLOPE_SPREAD**2
        )
        slope = (xy + prior) / (xx + prior)
        return cls(
            count,
            correlation=ratio(xy, np.sqrt(xx * yy)),
            earned=np.minimum(slope, _MOST_EARNED) * (slope >= _LEAST_EARNED),
            error=(squares + _PRIOR_CODINGS) / (count + _PRIOR_CODINGS),
        )

    @property
    def beyond_chance(self) -> NDArray[np.bool_]:
        """By Fisher's transformation of the correlation."""
        fisher = np.arctanh(self.correlation.clip(0, 0.99))
        return np.asarray(fisher * np.sqrt(np.maximum(self.count - 3, 0)) > _STANDARD_ERRORS)


@dataclass(frozen=True)
class PredictedSample:
    """Samples of the coded photos, which may be none, and of the predicted ones."""

    codings: Codings
    predicted: NDArray[np.uint8]  # for the coded photos
    typical: NDArray[np.uint8]  # predictions from the whole gallery

    @classmethod
    def of(cls, evidence: Evidence) -> "PredictedSample | None":
        """None if no photo has a prediction. The evidence must be `usable`."""
        if evidence.predicted is None:
            return None
        pictured = np.flatnonzero(evidence.predicted.any(axis=1) & evidence.photos.searchable)
        if not len(pictured):
            return None
        coded, typical = (
            rows[fixed_sample(len(rows), _SAMPLE)]
            for rows in (np.unique(evidence.codings.photo), pictured)
        )
        return cls(
            of_photos(evidence.codings, coded),
            evidence.predicted[coded],
            evidence.predicted[typical],
        )

    @cached_property
    def weights(self) -> PredictionWeights:
        """Each feature's weight, with nothing yet for uncoded photos."""
        values, known = self.codings.values, self.typical != BLANK
        coded, count = pool(self.codings.photo, values, values != BLANK, len(self.predicted))
        both = (count > 0) & (self.predicted != BLANK)
        found = Calibration.of(from_code(self.predicted), coded.astype(np.float64), both)
        centre = np.where(
            known.any(axis=0) & (found.earned > 0),
            ratio((from_code(self.typical) * known).sum(axis=0), known.sum(axis=0)),
            (coded.sum(axis=0, dtype=np.float64) + MIDDLE) / ((count > 0).sum(axis=0) + 1),
        )
        earned = found.earned * known.any(axis=0)
        return PredictionWeights(centre, earned, 1.0, np.zeros((len(earned), len(LEVELS))))

    def to_blend(self, evidence: Evidence) -> Predicted:
        """The evidence's predictions, if there are enough that count to blend with codings."""
        codes, aided = evidence.predicted, self.weights.seen(self.predicted).any(axis=1)
        if codes is None or aided.sum() < max(_BLENDED_SHARE * len(self.predicted), 1):
            return None
        return lambda rows: self.weights.deviation(codes[rows])

    def fitted_to(self, model: Model) -> Model:
        """The model, able to combine predictions with codings and to rank uncoded photos."""
        model = replace(model, predictions=self.weights, trust=rounded(self._trust()))
        aided = np.flatnonzero(self.weights.seen(self.predicted).any(axis=1))
        if model.learned and len(aided) >= MIN_TARGETS:
            return replace(model, predictions=rounded(self._equalised(model, aided)))
        # Where the model sees nothing, an uncoded photo costs what an average face would.
        usual = model.learned.answer_model.mean if model.learned else self.weights.centre
        costs = model.cost_table[0, np.arange(model.features), :, to_code(usual)] * model.unit
        # Were codings all noise, the least trust in them would still add this to a target's cost.
        # Uncoded photos pay it too, so that being coded is no handicap.
        noise = _LEAST_PRIOR_TRUST**2 * (len(self.codings.photo) > 0)
        offset = np.where(self.weights.earned[:, None] == 0, costs, noise)
        return replace(model, predictions=rounded(replace(self.weights, offset=offset)))

    def _trust(self) -> CodingTrust:
        """The correlation of two codings' gaps from the prediction is the share that is true.

        Its prior comes from first codings: coders' noise is independent from feature to feature,
        so whatever a gap shares with the other features' gaps is true as well.
        """
        weights, values = self.weights, self.codings.values
        expected = weights.centre + weights.deviation(self.predicted)
        seen = values != BLANK
        gaps = _centred(values - expected[self.codings.photo], seen)
        error = ((gaps**2).sum(axis=0) + _PRIOR_CODINGS) / (seen.sum(axis=0) + _PRIOR_CODINGS)
        gaps /= np.sqrt(error)
        first, last = first_and_last(self.codings)
        count = seen[first].sum(axis=0)
        shared = _shared_variance(gaps[first], seen[first])
        prior = min(_LEAST_PRIOR_TRUST + _TRUE_PER_SHARED * shared, _MOST_PRIOR_TRUST)
        first, last = first[first != last], last[first != last]
        both = seen[first] & seen[last]
        pairs = both.sum(axis=0).astype(np.float64)
        noise = ratio(((gaps[first] - gaps[last]) ** 2 * both).sum(axis=0), 2 * pairs)
        # The mean of n such squares has a variance of 2 / n of its own square.
        precision = pairs / (2 * (1 - prior) ** 2)
        beside = shrink(1 - noise, precision, np.full(len(pairs), prior), _TRUST_SPREAD)
        beside = beside.clip(*_TRUST_RANGE)
        spread = weights.deviation(self.typical).var(axis=0, dtype=np.float64)
        left = error * (1 - beside**2)
        typical = (count @ left + _POOLED_CODINGS) / (count.sum() + _POOLED_CODINGS)
        left = (count * left + _POOLED_CODINGS * typical) / (count + _POOLED_CODINGS)
        return CodingTrust(
            beside,
            alone=(spread + beside * error) / (spread + error),
            precision=1 / (left + _MEMORY_VARIANCE),
        )

    def _equalised(self, model: Model, rows: NDArray[np.int64]) -> PredictionWeights:
        """A learned ranker's curves are drawn for coded photos, and must be fitted to the others.

        Each photo is encoded with its codings and without. An uncoded photo's costs are scaled by
        the ratio of the two error variances, and offset so that every answer is as likely over
        uncoded photos as over coded ones.
        """
        regressions, seen = model.blend or model.learned, self.weights.earned > 0
        assert regressions
        coded, alone = (
            tally(model.encode(codings, len(rows), self.predicted[rows]))
            for codings in (of_photos(self.codings, rows), take(self.codings, slice(0)))
        )
        # Whatever spread the expected answers lose is added to their error.
        variance = regressions.answer_model.variance
        error = np.maximum(variance + _variance(coded) - _variance(alone), 1e-6)
        weight = max(float(np.minimum(variance / error, _MOST_WEIGHT)[seen].mean()), _LEAST_WEIGHT)
        costs = model.cost_table[0] * model.unit
        gap = _log_likelihood(weight * costs, alone) * seen[:, None] - _log_likelihood(costs, coded)
        return replace(self.weights, weight=weight, offset=gap)


def with_photo_model(model: Model, evidence: Evidence) -> Model:
    """The model, weighing the evidence's predictions. That needs no coding and no witness."""
    sample = PredictedSample.of(usable(evidence))
    return sample.fitted_to(model) if sample else model


def _centred(values: NDArray, known: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Less each column's mean, and 0 where not known."""
    return np.asarray((values - ratio((values * known).sum(axis=0), known.sum(axis=0))) * known)


def _shared_variance(gaps: NDArray[np.float64], seen: NDArray[np.bool_]) -> float:
    """The mean over features of the sum of squared correlations with the others, less chance's.

    `gaps`, shape (N, F), are standardised. Two standard errors come off, so few codings give 0.
    """
    pairs = seen.T.astype(np.float64) @ seen
    np.fill_diagonal(pairs, 0)
    chance = ratio(np.ones_like(pairs), pairs - 1)
    excess = (ratio(gaps.T @ gaps, pairs) ** 2 - chance) * (chance > 0)
    margin = 2 * np.sqrt(4 * (chance**2).sum())
    return max(float(excess.sum() - margin) / max(int(seen.any(axis=0).sum()), 1), 0)


def _visible_shares(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    visible = counts * (np.arange(counts.shape[1]) != BLANK)
    return ratio(visible, visible.sum(axis=1, keepdims=True))


def _variance(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Of each feature's values, from a tally of its codes."""
    shares, values = _visible_shares(counts), from_code(np.arange(counts.shape[1]))
    return shares @ values**2 - (shares @ values) ** 2


def _log_likelihood(nats: NDArray[np.float64], counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Of each answer, over photos with this tally of codes. (F, 5, CODES) costs to (F, 5)."""
    nats = nats.copy()
    nats[..., BLANK] = np.einsum("fac,fc->fa", nats, _visible_shares(counts))
    shares = counts / counts.sum(axis=1, keepdims=True)
    return np.asarray(np.log(np.einsum("fac,fc->fa", np.exp(-nats), shares) + 1e-300))
