"""The weight that predictions from photos have earned, and how uncoded photos are ranked."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence, full_descriptions
from analytics.core.fitting.covariance import Predicted
from analytics.core.fitting.holdout import Holdout, gallery_of, query_of
from analytics.core.fitting.shrinkage import ratio
from analytics.core.promotion import MIN_TARGETS, Trial, judge
from analytics.core.rows import first_and_last, fixed_sample, of_photos, take, usable
from mugshots.core.scale import BLANK, LEVELS
from retrieval.core.encoding import MIDDLE, pool
from retrieval.core.matrix import from_code, tally
from retrieval.core.model import Model
from retrieval.core.predictions import PredictionWeights
from retrieval.core.records import Codings, Filters
from retrieval.core.serialization import rounded

# Of 90 features that the model cannot see, this lets one through in about every tenth fit.
_STANDARD_ERRORS = 3.0
# Ridge predictions are too timid, so their slope may exceed 1, but not by more than this.
_MOST_EARNED = 1.5
# Below 1, an inaccurate witness, whose costs are all high, would favour every uncoded photo.
_LEAST_WEIGHT = 1.0
# A witness differs from a coding by two people's errors, and from a prediction by one person's
# and little more. Until witnesses show otherwise, this is the ratio of those variances.
_PLAIN_WEIGHT = 2.0
# The least mean squared error that a prediction is credited with, in squared scale points.
_LEAST_ERROR = 0.1
# All photos share one set of curves, so this share of them must have a prediction to blend any.
_BLENDED_SHARE = 0.75
# Photos that the weights are fitted on, and codings that play the witness to try them.
_SAMPLE = 20_000
_TRIED = 300


@dataclass(frozen=True)
class Calibration:
    """The simple regression of people's codings on held-out predictions. All have shape (F,)."""

    count: NDArray[np.int64]
    centre: NDArray[np.float64]  # the mean prediction
    correlation: NDArray[np.float64]
    earned: NDArray[np.float64]  # the slope of codings on predictions, or 0 if chance explains it
    error: NDArray[np.float64]  # the mean squared difference

    @classmethod
    def of(cls, predicted: NDArray, coded: NDArray, both: NDArray[np.bool_]) -> "Calibration":
        """The arguments have shape (N, F), and only the cells in `both` count."""
        count = both.sum(axis=0)
        centre = np.where(count > 0, ratio((predicted * both).sum(axis=0), count), MIDDLE)
        x = (predicted - centre) * both
        y = (coded - ratio((coded * both).sum(axis=0), count)) * both
        xx, xy, yy = ((a * b).sum(axis=0).round(9) for a, b in ((x, x), (x, y), (y, y)))
        correlation = ratio(xy, np.sqrt(xx * yy))
        clear = (count >= MIN_TARGETS) & (correlation * np.sqrt(count) > _STANDARD_ERRORS)
        earned = ratio(xy, xx).clip(0, _MOST_EARNED) * clear
        error = ratio(((coded - predicted) ** 2 * both).sum(axis=0), count)
        return cls(count, centre, correlation, earned, error)


@dataclass(frozen=True)
class PredictedSample:
    """A sample of the photos that have both a person's coding and a prediction."""

    rows: NDArray[np.int64]  # in the evidence
    codings: Codings
    predicted: NDArray[np.uint8]
    share: float  # of all coded photos, those with a prediction

    @classmethod
    def of(cls, evidence: Evidence) -> "PredictedSample | None":
        """None if there are too few to learn from. The evidence must be `usable`."""
        if evidence.predicted is None:
            return None
        coded = np.unique(evidence.codings.photo)
        both = np.intersect1d(
            coded, np.flatnonzero(evidence.predicted.any(axis=1)), assume_unique=True
        )
        if len(both) < MIN_TARGETS:
            return None
        rows = both[fixed_sample(len(both), _SAMPLE)]
        codings = of_photos(evidence.codings, rows)
        return cls(rows, codings, evidence.predicted[rows], len(both) / len(coded))

    @cached_property
    def agreement(self) -> Calibration:
        values = self.codings.values
        coded, weight = pool(self.codings.photo, values, values != BLANK, len(self.rows))
        both = (weight > 0) & (self.predicted != BLANK)
        return Calibration.of(from_code(self.predicted), coded.astype(np.float64), both)

    def weights(self) -> PredictionWeights:
        """Each feature's weight, with nothing yet for uncoded photos."""
        found = self.agreement
        return PredictionWeights(
            found.centre, found.earned, 1.0, np.zeros((len(found.earned), len(LEVELS)))
        )

    def to_blend(self, evidence: Evidence) -> Predicted:
        """The evidence's predictions, if there are enough that count to blend with codings."""
        codes, weights = evidence.predicted, self.weights()
        if codes is None or self.share < _BLENDED_SHARE or not weights.earned.any():
            return None
        return lambda rows: weights.deviation(codes[rows])

    def fitted_to(self, model: Model) -> Model:
        """The model, able to rank uncoded photos beside coded ones.

        Each photo is encoded with its codings and without. An uncoded photo's costs are scaled by
        the ratio of the two error variances, and offset so that every answer is as likely over
        uncoded photos as over coded ones.
        """
        weights, count = self.weights(), len(self.rows)
        model, seen = replace(model, predictions=weights), weights.earned > 0
        if not seen.any():
            return replace(model, predictions=rounded(weights))
        coded, alone = (
            tally(model.encode(codings, count, self.predicted))
            for codings in (self.codings, take(self.codings, slice(0)))
        )
        if model.learned:
            # Whatever spread the expected answers lose is added to their error.
            variance = (model.blend or model.learned).answer_model.variance
            error = np.maximum(variance + _variance(coded) - _variance(alone), 1e-6)
            ratios = np.minimum(variance / error, _PLAIN_WEIGHT)
            weight, nats = max(float(ratios[seen].mean()), _LEAST_WEIGHT), model.nats
        else:
            weight = _PLAIN_WEIGHT
            nats = 1 / (2 * weight * max(float(self.agreement.error[seen].mean()), _LEAST_ERROR))
        costs = model.cost_table[0] * model.unit * nats
        gap = _log_likelihood(weight * costs, alone) * seen[:, None] - _log_likelihood(costs, coded)
        weights = replace(weights, weight=weight, offset=gap / nats)
        return replace(model, predictions=rounded(weights))


def extend_to_uncoded(model: Model, evidence: Evidence) -> tuple[Model, Trial]:
    """The model, extended to uncoded photos if predictions alone find people better than chance.

    That needs no witness, because it changes nothing of how coded photos are scored: codings
    play the witness, in a gallery that holds only held-out predictions.
    """
    evidence = usable(evidence)
    sample = PredictedSample.of(evidence)
    if sample is None:
        return model, Trial(targets=0)
    extended = sample.fitted_to(model)
    playing = take(sample.codings, first_and_last(sample.codings)[0])
    playing = take(playing, fixed_sample(len(playing.photo), _TRIED))
    searches = full_descriptions(sample.rows[playing.photo], playing.values)
    holdout = Holdout.sampled(replace(evidence, searches=searches))
    gallery = gallery_of(extended, holdout.photos, take(playing, slice(0)), holdout.predicted)
    chance = (gallery.coverage(Filters()).remaining + 1) / 2
    ranks = [
        gallery.rank_of(query_of(searches, row), person) or chance
        for row, person in enumerate(holdout.people)
    ]
    trial = judge(
        holder=np.full(len(ranks), chance), challenger=np.array(ranks), target=holdout.people
    )
    return (extended if trial.won else model), trial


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
