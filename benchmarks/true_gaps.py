"""How many pairs of faces would be far apart by many raters' means, from a few ratings of each.

    python -m benchmarks.true_gaps  (checks it on simulated raters)

On each feature a face has a hidden level. A rating is that level plus normal noise, rounded to the
scale, or else a slip at random. The raters' disagreement gives the noise, and what the noise leaves
unexplained of the pairs' gaps gives the true gaps. G is the number of levels tried.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

Floats = NDArray[np.float64]

_POINTS = np.arange(1, 6)
_LEVELS = np.linspace(-0.5, 6.5, 57)
_NOISES, _SLIPS = np.arange(0.4, 1.25, 0.1), (0.001, 0.02, 0.05, 0.1)
# The true gaps are a mixture of bell curves of these widths, in points.
_WIDTHS = np.array([0.15, 0.3, 0.5, 0.75, 1.1, 1.6, 3])
_ROUNDS = 100


def counts_of(ratings: Sequence[Floats]) -> Floats:
    """From N faces' ratings, each (R, F): how often each point was given, (F, N, 5)."""
    return np.stack([(each[..., None] == _POINTS).sum(axis=0) for each in ratings], axis=1) * 1.0


def far_share(faces: Floats, ones: Floats, others: Floats, far: float) -> float:
    """Of pairs, those whose true means are `far` apart on some feature. All are `counts_of`."""
    near = [
        1 - _Raters.fitted(every).chance_far(one, other, far)
        for every, one, other in zip(faces, ones, others, strict=True)
    ]
    return float(1 - np.prod(near, axis=0).mean())


@dataclass(frozen=True)
class _Raters:
    chances: Floats  # (G, 5) of each rating, at each level
    shares: Floats  # (G,) of faces at each level
    fit: float

    @classmethod
    def fitted(cls, counts: Floats) -> "_Raters":
        patterns, times = np.unique(counts, axis=0, return_counts=True)
        edges, tried = np.array([-np.inf, *(_POINTS[1:] - 0.5), np.inf]), []
        for noise, slips in product(_NOISES, _SLIPS):
            rounded = np.diff(ndtr((edges - _LEVELS[:, None]) / noise))
            chances = (1 - slips) * rounded + slips / len(_POINTS)
            likelihood = _likelihood(patterns, chances)
            shares = _mixture(likelihood, times)
            tried.append(cls(chances, shares, float(times @ np.log(likelihood @ shares))))
        return max(tried, key=lambda each: each.fit)

    def chance_far(self, ones: Floats, others: Floats, far: float) -> Floats:
        means = self.chances @ _POINTS
        gaps = np.abs(means - means[:, None])
        # For each width, the other face's level given the first's: (K, G, G).
        given = self.shares * np.exp(-((gaps / _WIDTHS[:, None, None]) ** 2) / 2)
        given /= given.sum(axis=2, keepdims=True)
        first = _likelihood(ones, self.chances) * self.shares
        second = _likelihood(others, self.chances)
        whole, apart = (
            (first @ each * second).sum(axis=2).T for each in (given, given * (gaps >= far))
        )
        weights = _mixture(whole, np.ones(len(whole), np.int64))
        return np.asarray(apart @ weights / (whole @ weights))


def _likelihood(counts: Floats, chances: Floats) -> Floats:
    return np.asarray(np.exp(counts @ np.log(chances).T))


def _mixture(likelihood: Floats, times: NDArray[np.int64]) -> Floats:
    """The columns' weights by expectation-maximisation, stopped early to keep them smooth."""
    weights = np.full(likelihood.shape[1], 1 / likelihood.shape[1])
    for _ in range(_ROUNDS):
        weights *= (times / (likelihood @ weights)) @ likelihood / times.sum()
    return weights


def simulated(error: float, *, ratings: int, uneven: bool) -> tuple[float, float, float]:
    """The true, raw and estimated shares among the five nearest, by readings with that error.

    `uneven` raters break the model: their noise has long tails, and differs from face to face.
    """
    random, far, shape = np.random.default_rng(0), 1.5, (300, 860, 6)
    levels = random.normal([3, 3, 3, 2.5, 2, 3.5], [1.2, 2, 0.5, 1.3, 0.8, 1.3], shape[1:])
    noise = random.normal(size=shape)
    if uneven:
        noise = 0.75 * random.standard_t(4, shape) * random.lognormal(0, 0.25, shape[1:])
    given = (levels + 0.75 * noise).round().clip(1, 5)
    true, few, fewer = given[ratings:].mean(axis=0), given[:ratings], given[: ratings - 1]
    read = random.normal(true, error)
    others = np.argsort(((read[:, None] - read) ** 2).sum(axis=2))[:, 1:6].ravel()
    ones = np.arange(len(read)).repeat(5)

    def share(first: Floats, second: Floats) -> float:
        return float((np.abs(first[ones] - second[others]) >= far).any(axis=1).mean())

    faces, suspects = (counts_of(list(each.swapaxes(0, 1))) for each in (few, fewer))
    estimate = far_share(faces, suspects[:, ones], faces[:, others], far)
    return share(true, true), share(fewer.mean(axis=0), few.mean(axis=0)), estimate


if __name__ == "__main__":
    for error, ratings, uneven in product((0.3, 0.45, 0.7), (4, 3), (False, True)):
        true, raw, estimate = simulated(error, ratings=ratings, uneven=uneven)
        print(f"{error=}, {ratings=}, {uneven=}: {true=:.1%}, {raw=:.1%}, {estimate=:.1%}")
