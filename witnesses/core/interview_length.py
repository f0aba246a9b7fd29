"""How many more questions would save a witness more viewing than they cost.

The constants were tuned on simulated studies and on training searches. `benchmarks.interview`
shows what they give.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from retrieval.core.interview import Outlook

# Both count the opening facts. Only a description that is still vague goes past the first.
USUAL_QUESTIONS, MOST_QUESTIONS = 18, 30
# A question costs the witness about as much as a careful look at one photo.
_QUESTION_COST = 1
# No one looks through more photos than this, so no question can save more.
_MOST_PHOTOS = 120
# The ranker takes a witness's errors to be independent, which overrates each answer by these bits.
_OVERRATED = 0.05
# A description is vague while the person is expected below this share of the gallery, and below
# the first page. The share is lower in a small gallery, where a good match has few rivals.
_GALLERY_SIZES, _VAGUE_SHARES = (1_000, 10_000), (0.027, 0.04)
_PAGE = 12
# Questions overlap, so later ones will tell only this part of what they would tell now.
_OVERLAP = 0.6
# How far one answer moves the logarithm of the photos to look at, beside the move expected.
_DRIFT = 0.22


def questions_worth_asking(gains: Sequence[float], outlook: Outlook, asked: int) -> int:
    """About how many, given the open questions' gains in bits, best first. 0 is exact."""
    photos = _photos_after_each(gains[: max(MOST_QUESTIONS - asked, 0)], outlook.photos)
    worth, usual = len(photos) - 1, USUAL_QUESTIONS - asked
    if not 0 <= usual < worth:
        return worth
    vague = max(np.interp(outlook.people, _GALLERY_SIZES, _VAGUE_SHARES) * outlook.people, _PAGE)
    if not usual:
        return worth if outlook.photos > vague else 0
    # Whether it will be vague is not yet known, so the extra questions count by their chance.
    chance = NormalDist(sigma=_DRIFT * usual**0.5).cdf(np.log(photos[usual] / vague))
    return usual + round(chance * (worth - usual))


def _photos_after_each(gains: Sequence[float], now: float) -> list[float]:
    """The photos to look at now, and after each question that pays. A bit halves the others."""
    photos = [now]
    for gain in gains:
        bits = max(gain - _OVERRATED, 0)
        others = photos[-1] - 1
        if min(others, _MOST_PHOTOS) * (1 - 2**-bits) < _QUESTION_COST:
            break
        photos.append(1 + others * 2 ** -(bits * _OVERLAP))
    return photos
