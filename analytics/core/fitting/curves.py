"""What each answer costs, as a function of the answer that a photo leads one to expect."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, softmax

from analytics.core.fitting.response import Pairs
from mugshots.core.scale import HIGHEST, LEVELS, LOWEST
from retrieval.core.encoding import Reading, Response
from retrieval.core.learned import MIDDLE, Curves, PoorView

_BINS_A_POINT = 10
_GRID = np.linspace(LOWEST, HIGHEST, (HIGHEST - LOWEST) * _BINS_A_POINT + 1)
_LEVELS = np.array(LEVELS, dtype=np.float64)
_EDGES = np.array([-np.inf, *(_LEVELS[1:] - 0.5), np.inf])

# The five-level distribution's share in the cost. The rest is the plain squared error, which
# fits worse but holds up better when a witness is much less accurate than most.
_ORDINAL_SHARE = 0.7
_STRAY_RATE = 0.02
# With a poor view, answers stray this many times as far before they are rounded to a level.
_POOR_VIEW_SPREAD = 2.5
# In nats. A rare answer or two, such as a large scar, must not pass for a poor view.
_STRONGEST_SIGN = 1.5
# No answer counts against a photo by more than this many nats over the gallery as a whole.
_GROSS_ERROR_NATS = 3.5
# Ridge penalties on the five intercepts, and on the linear, quadratic and cubic trends.
_PENALTY = np.array([1, 1, 1, 1, 1, 10, 100, 300], dtype=np.float64)
# A centre this far outside the scale is a straight line for all purposes.
_FARTHEST_CENTRE = 6.0


def fit_curves(response: Response, pairs: Pairs, gallery: Reading) -> tuple[Curves, PoorView]:
    """The costs for most witnesses, and for the few who had a poor view."""
    features = np.arange(len(response.mean))
    density = np.zeros((len(features), len(_GRID)))
    np.add.at(density, (features, _bins(response.expected(gallery))), gallery.weight > 0)
    density += 0.001 * density.sum(axis=1, keepdims=True) / len(_GRID) + 0.01
    density /= density.sum(axis=1, keepdims=True)

    def overall(odds: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.einsum("fg,fga->fa", density, odds) + 1e-9

    def through(cost: NDArray[np.float64], odds: NDArray[np.float64]) -> Curves:
        """Capped parabolas through the costs, closest where the answer is really given."""
        centre, weight = _parabolas(cost, density[..., None] * odds)
        fitted = weight[:, None] * (_GRID[:, None] - centre[:, None]) ** 2
        neutral = -np.log(overall(np.exp(-fitted)))
        return Curves(centre, weight, neutral + _GROSS_ERROR_NATS, -np.log(overall(odds)) - neutral)

    counts = np.zeros((len(features), len(_GRID), HIGHEST + 1))
    bins = _bins(response.expected(pairs.reading) + pairs.lean)
    np.add.at(counts, (features, bins, pairs.answers), pairs.weight)
    squared = (_GRID[:, None] - _LEVELS) ** 2 / (2 * response.variance[:, None, None])
    odds = _ordinal_odds(counts[..., LOWEST:], squared, response.mean)
    odds = (1 - _STRAY_RATE) * odds + _STRAY_RATE * overall(odds)[:, None] + 1e-9
    cost = (1 - _ORDINAL_SHARE) * squared - _ORDINAL_SHARE * np.log(odds)

    spread = _POOR_VIEW_SPREAD * np.sqrt(response.variance)[:, None, None]
    scattered = np.diff(ndtr((_EDGES - _GRID[:, None]) / spread))
    scattered = (1 - _STRAY_RATE) * scattered + _STRAY_RATE / len(LEVELS)
    signs = np.minimum(np.log(overall(scattered) / overall(odds)), _STRONGEST_SIGN)
    return through(cost, odds), PoorView(through(-np.log(scattered), scattered), signs)


def _bins(expected: NDArray[np.floating]) -> NDArray[np.int64]:
    return np.rint((expected.clip(LOWEST, HIGHEST) - LOWEST) * _BINS_A_POINT).astype(np.int64)


def _ordinal_odds(
    counts: NDArray[np.float64], squared: NDArray[np.float64], mean: NDArray[np.float64]
) -> NDArray[np.float64]:
    """P(answer | expected) by penalised multinomial regression. All shapes are (F, grid, 5).

    It starts from a bell curve. Intercepts let a scale be skewed or U-shaped, and trends let its
    levels be unevenly spaced and its spread vary along it.
    """
    trends = (_LEVELS[:, None] - MIDDLE) ** np.arange(1, 4)
    design = np.concatenate(
        [
            np.broadcast_to(np.eye(len(LEVELS)), (*counts.shape, len(LEVELS))),
            (_GRID - mean[:, None])[..., None, None] * trends,
        ],
        axis=3,
    )
    coefficients = np.zeros((len(mean), len(_PENALTY)))
    for _ in range(10):
        odds = softmax((design @ coefficients[:, None, :, None])[..., 0] - squared, axis=2)
        centred = (design - odds[:, :, None] @ design).reshape(len(mean), -1, len(_PENALTY))
        predicted = (odds * counts.sum(axis=2, keepdims=True)).reshape(len(mean), -1, 1)
        curvature = (centred * predicted).transpose(0, 2, 1) @ centred + np.diag(_PENALTY)
        pull = (counts.reshape(len(mean), 1, -1) @ centred)[:, 0] - _PENALTY * coefficients
        step = np.linalg.solve(curvature, pull[..., None])[..., 0]
        # Newton's full step overshoots on rare answers.
        coefficients += step / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
    return np.asarray(odds)


def _parabolas(
    cost: NDArray[np.float64], mass: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Centres and weights, each (F, 5), by least squares. Arguments have shape (F, grid, 5)."""
    mass = mass / mass.sum(axis=1, keepdims=True)
    offset = _GRID[:, None] - (middle := np.einsum("fga,g->fa", mass, _GRID))[:, None]
    powers = offset[..., None] ** np.arange(3)
    normal = np.einsum("fga,fgai,fgaj->faij", mass, powers, powers) + 1e-9 * np.eye(3)
    moments = np.einsum("fga,fgai->fai", mass * cost, powers)
    _, slope, bend = np.moveaxis(np.linalg.solve(normal, moments[..., None])[..., 0], 2, 0)
    weight = np.maximum(bend, np.abs(slope) / (2 * _FARTHEST_CENTRE) + 1e-3)
    return middle - slope / (2 * weight), weight
