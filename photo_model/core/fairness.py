"""Whether predictions agree with coders as well for one group of people as for another."""

from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from analytics.core.figures import Figure, mean_figure
from mugshots.core.scale import BLANK
from retrieval.core.encoding import pool
from retrieval.core.matrix import from_code
from retrieval.core.records import Codings


class Differences(TypedDict):
    """In scale points."""

    size: Figure  # the mean absolute difference, over all predicted features
    leans: dict[int, Figure]  # by feature: the mean of prediction less coding


def gaps(held_out: NDArray[np.uint8], codings: Codings) -> NDArray[np.float64]:
    """Each prediction less the mean of people's codings, (N, F); NaN where either is missing."""
    coded, weight = pool(codings.photo, codings.values, codings.values != BLANK, len(held_out))
    return np.where((weight > 0) & (held_out != BLANK), from_code(held_out) - coded, np.nan)


def differences(gaps: NDArray[np.float64]) -> Differences:
    """For one group's rows, each of a different person."""
    known = ~np.isnan(gaps)
    sizes = np.nanmean(np.abs(gaps[known.any(axis=1)]), axis=1)
    return {
        "size": mean_figure(sizes, "people", least=0),
        "leans": {
            feature: mean_figure(gaps[known[:, feature], feature], "people")
            for feature in np.flatnonzero(known.any(axis=0)).tolist()
        },
    }
