"""How each person probably looks on the scales, and how far that may be out.

Every source is a normal reading of the true value, and they are combined by their precisions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mugshots.core.scale import HIGHEST, LOWEST
from retrieval.core.photo_measures import MEASURES
from retrieval.core.probes import PROBES
from witnesses.core.fillers.features import Features, Floats, Mask
from witnesses.core.fillers.portraits import CODING_ERROR, Portrait

# Variances in squared scale points. People vary more on what is seen at a glance than on the rest.
_SPREAD, _FINE_SPREAD = 1.2, 0.5
_WITNESS_ERROR = 1.2
# Of a prediction, until so many codings have measured it, and at the least.
_PREDICTION_ERROR, _PRIOR_CODINGS, _LEAST_ERROR = 0.22, 30, 0.15
# The model may miss a scar or a tattoo, so there it neither outvotes a coder nor settles it.
_DISTINCTIVE_ERROR = 0.7
# Of a prediction's squared gap from held-out codings. The rest is the coders' own error.
_MODEL_SHARE = 0.25
_PROBE_ERROR = 0.4
# What a dark line across the nose says of glasses. It shows heavy frames and misses thin ones.
_FRAMES, _FRAMES_ERROR = ([12, 18, 27, 38], [1.2, 1.6, 3.8, 4.8]), 0.8
# The precision from which a value counts as known: a coding or a roster's word is enough.
_KNOWN = 1.5
# An answer further than this many standard deviations from the suspect is not about their photo.
_CONFLICT = 2.2


@dataclass(frozen=True)
class Looks:
    """All have shape (N, F)."""

    mean: Floats
    variance: Floats
    known: Mask
    # What the sources say, not drawn towards the usual level. NaN if none says anything.
    stated: Floats

    @classmethod
    def of(cls, features: Features, people: Sequence[Portrait]) -> "Looks":
        precision, total = np.zeros((2, len(people), len(features.scales)))
        for values, weight in _readings(features, people):
            precision += np.where(np.isnan(values), 0, weight)
            total += np.nan_to_num(values * weight)
        # A prediction is already drawn towards the usual level.
        spread = np.where(features.salient | features.distinctive, _SPREAD, _FINE_SPREAD)
        prior = np.isnan([each.predicted for each in people]) / spread
        mean = (total + prior * features.usual) / (precision + prior)
        stated = total / np.where(precision > 0, precision, np.nan)
        return cls(mean, 1 / (precision + prior), precision >= _KNOWN, stated)

    def as_described(self, description: Floats) -> "Looks":
        """With the suspect taken to be the person described, as far as their photo allows.

        That is the worst case for fairness, and the only guide where the photo says nothing.
        """
        gap, spread = np.nan_to_num(description - self.mean[0]), self.variance[0] + _WITNESS_ERROR
        credible = ~np.isnan(description) & ~(self.known[0] & (gap**2 > _CONFLICT**2 * spread))
        share = credible * self.variance[0] / spread
        mean, variance, stated = self.mean.copy(), self.variance.copy(), self.stated.copy()
        mean[0] += share * gap
        variance[0] *= 1 - share
        stated[0] = np.where(self.known[0], stated[0] + share * gap, description)
        return Looks(mean, variance, self.known, stated)

    @property
    def doubt(self) -> Floats:
        """The variance, less near a scale's ends: no one is unsure of a bare chin."""
        room = (self.mean - LOWEST) * (HIGHEST - self.mean) / ((HIGHEST - LOWEST) / 2) ** 2
        return self.variance * (1.25 * room).clip(0.1, 1)


def measures_of(people: Sequence[Portrait]) -> tuple[NDArray[np.void], Mask]:
    """Records of shape (N,), which are zeros for a photo that is not measured, and which are."""
    packed = b"".join(each.measures or bytes(MEASURES.itemsize) for each in people)
    return np.frombuffer(packed, MEASURES), np.array([bool(each.measures) for each in people])


def _readings(features: Features, people: Sequence[Portrait]) -> Iterator[tuple[Floats, Floats]]:
    """Each source's values (N, F), and their precisions."""

    def column(name: str) -> Floats:
        return np.array([getattr(each, name) for each in people])

    yield column("coded"), column("codings") / CODING_ERROR
    yield column("recorded"), 1 / column("recorded_error")
    yield column("predicted"), 1 / _prediction_errors(features)

    seen = np.full((len(people), len(features.scales)), np.nan)
    precision = np.full(seen.shape, 1 / _PROBE_ERROR)
    sighted = [row for row, each in enumerate(people) if each.sighting]
    levels = [each.sighting.levels for each in people if each.sighting]
    slots = [features.slots[probe.key] for probe in PROBES]
    seen[np.ix_(sighted, slots)] = np.reshape(levels, (-1, len(PROBES)))
    seen[:, ~features.sighted] = np.nan
    measures, measured = measures_of(people)
    glasses = features.slots["glasses"]
    unsighted = measured & np.isnan(seen[:, glasses])
    seen[unsighted, glasses] = np.interp(measures["frames"][unsighted], *_FRAMES)
    precision[unsighted, glasses] = 1 / _FRAMES_ERROR
    yield seen, precision


def _prediction_errors(features: Features) -> Floats:
    count, gap = np.array([features.agreement.get(key, (0, 0)) for key in features.slots]).T
    measured = np.maximum(gap * _MODEL_SHARE, _LEAST_ERROR)
    error = (count * measured + _PRIOR_CODINGS * _PREDICTION_ERROR) / (count + _PRIOR_CODINGS)
    return np.asarray(np.maximum(error, features.distinctive * _DISTINCTIVE_ERROR))
