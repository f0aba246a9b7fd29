"""How far the raters of one photo agree."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np

from mugshots.core.packing import NOT_ASSESSED, to_levels
from mugshots.core.scale import BLANK

R = TypeVar("R", bound=Hashable)


def agreement(codings: Sequence[tuple[R, str]]) -> dict[R, tuple[int, int, int]]:
    """From (rater, packed) pairs. Each value is set against every other rater's for its feature.

    Gives for each rater the comparisons made, those with the same value, and those within one
    point. A feature that either rater could not see is not compared.
    """
    raters = list(dict.fromkeys(rater for rater, _ in codings))
    if len(raters) < 2:
        return {}
    width = max(len(packed) for _, packed in codings)
    text = "".join(packed.ljust(width, NOT_ASSESSED) for _, packed in codings)
    levels = to_levels(np.frombuffer(text.encode(), np.uint8)).astype(np.int8).reshape(-1, width)
    whose = np.array([raters.index(rater) for rater, _ in codings])
    found = {}
    for index, rater in enumerate(raters):
        # Shapes (own, 1, F) and (others, F).
        own, others = levels[whose == index, None], levels[whose != index]
        gaps = np.abs(own - others)[(own != BLANK) & (others != BLANK)]
        found[rater] = (len(gaps), int(np.sum(gaps == 0)), int(np.sum(gaps <= 1)))
    return found
