"""What each answer costs, as a function of the answer that a photo leads one to expect."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, softmax

from analytics.core.fitting.answer_model import Pairs
from mugshots.core.scale import HIGHEST, LEVELS, LOWEST
from retrieval.core.encoding import MIDDLE, AnswerModel, Decomposition
from retrieval.core.learned import Curves, PoorView

# Expected answers are binned on this grid of G points.
_BINS_A_POINT = 10
_GRID = np.linspace(LOWEST, HIGHEST, (HIGHEST - LOWEST) * _BINS_A_POINT + 1)
_LEVELS = np.array(LEVELS, dtype=np.float64)
_EDGES = np.array([-np.inf, *(_LEVELS[1:] - 0.5), np.inf])

# The five-level distribution's share in the cost. The rest is the plain squared error, which
# fits worse but holds up better when a witness is much less accurate than most.
_ORDINAL_SHARE = 0.7
# The share of answers that have nothing to do with the face, such as slips of the finger.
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
_LEAST_WEIGHT = 1e-3
_NEWTON_STEPS = 10
# Added to each bin of the gallery's histogram, so that none is empty: a share, and a count.
_EVEN_SHARE, _EVEN_COUNT = 0.001, 0.01
# Keeps logarithms finite and matrices invertible.
_TINY = 1e-9


def fit_curves(model: AnswerModel, pairs: Pairs, gallery: Decomposition) -> tuple[Curves, PoorView]:
    """The costs for most witnesses, and for the few who had a poor view.

    A cost is -log P(answer | expected answer). For most witnesses, P is a geometric mean of a
    normal density and a fitted five-level distribution. For a poor view it is an ordered probit:
    a much wider normal, cut at the levels' edges. Each P has shape (F, G, 5).
    """
    density = _density(model, gallery)
    squared = (_GRID[:, None] - _LEVELS) ** 2 / (2 * model.variance[:, None, None])
    fair = _multinomial_logit(_answer_counts(model, pairs), squared, model.mean)
    fair = (1 - _STRAY_RATE) * fair + _STRAY_RATE * _marginal(fair, density)[:, None] + _TINY
    cost = (1 - _ORDINAL_SHARE) * squared - _ORDINAL_SHARE * np.log(fair)

    spread = _POOR_VIEW_SPREAD * np.sqrt(model.variance)[:, None, None]
    poor = np.diff(ndtr((_EDGES - _GRID[:, None]) / spread))
    poor = (1 - _STRAY_RATE) * poor + _STRAY_RATE / len(LEVELS)
    signs = np.log(_marginal(poor, density) / _marginal(fair, density))
    poor_view = PoorView(_curves(-np.log(poor), poor, density), np.minimum(signs, _STRONGEST_SIGN))
    return _curves(cost, fair, density), poor_view


def _bins(expected: NDArray[np.floating]) -> NDArray[np.int64]:
    return np.rint((expected.clip(LOWEST, HIGHEST) - LOWEST) * _BINS_A_POINT).astype(np.int64)


def _density(model: AnswerModel, gallery: Decomposition) -> NDArray[np.float64]:
    """The share of the gallery at each expected answer, shape (F, G)."""
    features = np.arange(len(model.mean))
    counts = np.zeros((len(features), len(_GRID)))
    np.add.at(counts, (features, _bins(model.expected(gallery))), gallery.count > 0)
    counts += _EVEN_SHARE * counts.mean(axis=1, keepdims=True) + _EVEN_COUNT
    return counts / counts.sum(axis=1, keepdims=True)


def _answer_counts(model: AnswerModel, pairs: Pairs) -> NDArray[np.float64]:
    """How often each answer was given at each expected answer, shape (F, G, 5)."""
    features = np.arange(len(model.mean))
    counts = np.zeros((len(features), len(_GRID), HIGHEST + 1))
    bins = _bins(model.expected(pairs.coded) + pairs.bias)
    np.add.at(counts, (features, bins, pairs.answers), pairs.weight)
    return counts[..., LOWEST:]


def _marginal(odds: NDArray[np.float64], density: NDArray[np.float64]) -> NDArray[np.float64]:
    """P(answer) over the gallery, shape (F, 5), from P(answer | expected answer)."""
    return np.asarray(np.einsum("fg,fga->fa", density, odds) + _TINY)


def _multinomial_logit(
    counts: NDArray[np.float64], squared: NDArray[np.float64], mean: NDArray[np.float64]
) -> NDArray[np.float64]:
    """P(answer a | expected x), by multinomial logistic regression with a ridge penalty:

        logit = -squared + intercept[a] + (x - mean) * sum(trend[k] * (a - 3) ** k, k = 1 to 3)

    With no data that is a bell curve. Intercepts let a scale be skewed or U-shaped, and trends
    let its spread vary along it. Newton's method finds them. `mean` has shape (F,), and the other
    arguments and the result (F, G, 5).
    """
    features, size = len(mean), len(_PENALTY)
    intercepts = np.broadcast_to(np.eye(len(LEVELS)), (*counts.shape, len(LEVELS)))
    powers = (_LEVELS[:, None] - MIDDLE) ** np.arange(1, 4)
    trends = (_GRID - mean[:, None])[..., None, None] * powers
    design = np.concatenate([intercepts, trends], axis=3)
    coefficients = np.zeros((features, size))
    for _ in range(_NEWTON_STEPS):
        odds = softmax((design @ coefficients[:, None, :, None])[..., 0] - squared, axis=2)
        centred = (design - odds[:, :, None] @ design).reshape(features, -1, size)
        fitted = (odds * counts.sum(axis=2, keepdims=True)).reshape(features, -1, 1)
        hessian = (centred * fitted).transpose(0, 2, 1) @ centred + np.diag(_PENALTY)
        gradient = (counts.reshape(features, 1, -1) @ centred)[:, 0] - _PENALTY * coefficients
        step = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        # The full step overshoots on rare answers.
        coefficients += step / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
    return np.asarray(odds)


def _curves(
    cost: NDArray[np.float64], odds: NDArray[np.float64], density: NDArray[np.float64]
) -> Curves:
    """Capped parabolas, which the scan can add up, through costs of shape (F, G, 5).

    They are fitted by weighted least squares, so as to be closest where the answer is really
    given. The floor then restores each answer's probability over the gallery.
    """
    mass = density[..., None] * odds
    mass /= mass.sum(axis=1, keepdims=True)
    middle = np.einsum("fga,g->fa", mass, _GRID)
    powers = (_GRID[:, None] - middle[:, None])[..., None] ** np.arange(3)
    normal = np.einsum("fga,fgai,fgaj->faij", mass, powers, powers) + _TINY * np.eye(3)
    moments = np.einsum("fga,fgai->fai", mass * cost, powers)
    _, slope, bend = np.moveaxis(np.linalg.solve(normal, moments[..., None])[..., 0], 2, 0)
    weight = np.maximum(bend, np.abs(slope) / (2 * _FARTHEST_CENTRE) + _LEAST_WEIGHT)
    centre = middle - slope / (2 * weight)
    fitted = weight[:, None] * (_GRID[:, None] - centre[:, None]) ** 2
    neutral = -np.log(_marginal(np.exp(-fitted), density))
    floor = -np.log(_marginal(odds, density)) - neutral
    return Curves(centre, weight, cap=neutral + _GROSS_ERROR_NATS, floor=floor)
