"""Traits that sway witnesses' answers, and not coders'. A heavy face may be recalled as older."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.fitting.response import Pairs, update
from analytics.core.fitting.shrinkage import ratio
from analytics.core.rows import fixed_sample
from retrieval.core.encoding import WEIGHT_GRID, Response

_MOST_TRAITS = 16
_LEAST_SEARCHES = 50
# Every two of these are compared.
_MOST_COMPARED = 1_500
_STANDARD_ERRORS = 3.0


def with_halo(prior: Response, pairs: Pairs) -> Response:
    """`update`, with a ridge regression of its errors on the faces' main traits.

    The traits are the principal components of `implied`. Few of them, each with a penalty that
    all features share, make do with far fewer searches than a regression on every coding would.
    """
    response = update(prior, pairs)
    if len(pairs.answers) < _LEAST_SEARCHES:
        return response
    implied = pairs.reading.implied.astype(np.float64)
    sizes, axes = np.linalg.eigh(implied.T @ implied / len(implied))
    axes = axes[:, sizes > 1e-3][:, -_MOST_TRAITS:]
    traits, spread = implied @ axes, np.sqrt(response.variance)
    errors = pairs.errors(response) / spread

    rows = fixed_sample(len(errors), _MOST_COMPARED)
    face = np.unique(implied[rows], axis=0, return_inverse=True)[1]
    variance = _sway_variance(traits[rows], errors[rows], pairs.weight[rows], face)
    clear = variance > 0
    if not clear.any():
        return response
    traits = traits[:, clear]
    normal = np.array([(traits.T * weight) @ traits for weight in pairs.weight.T])
    sway = np.linalg.solve(normal + np.diag(1 / variance[clear]), (errors.T @ traits)[..., None])
    halo = axes[:, clear] @ sway[..., 0].T * spread
    return update(replace(prior, halo=np.rint(halo * WEIGHT_GRID).astype(np.int64)), pairs)


def _sway_variance(
    traits: NDArray[np.float64],
    errors: NDArray[np.float64],
    weight: NDArray[np.float64],
    face: NDArray[np.int64],
) -> NDArray[np.float64]:
    """The mean square of each trait's effects on the errors, or 0 if chance explains it. (K,).

    It shows in how alike the errors are of witnesses whose faces share the trait. Witnesses of
    the same face err alike anyway, through its coding, and so are not compared.
    """
    apart = face[:, None] != face

    def over_pairs(values: NDArray[np.float64], each: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray((each * ((values * apart) @ each)).sum(axis=0))

    alike = errors @ errors.T
    found, chance = over_pairs(alike, traits), np.sqrt(2 * over_pairs(alike**2, traits**2))
    clear = found > _STANDARD_ERRORS * chance
    return ratio(found * clear, over_pairs(weight @ weight.T, traits**2))
