"""What only real searches can teach: the effects of a photo's age, of certainty and of skipping."""

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence, Searches
from analytics.core.fitting.response import Pairs
from analytics.core.fitting.shrinkage import ratio, shrink
from mugshots.core.scale import BLANK
from retrieval.core.encoding import Response
from retrieval.core.learned import Ageing
from retrieval.core.scoring import years_between

# An effect counts once this many searches show it, at this many standard errors.
_LEAST_SEARCHES = 20
_STANDARD_ERRORS = 2.0
_MOST_CERTAINTY = 3.0


def fit_ageing(evidence: Evidence, response: Response, pairs: Pairs) -> Ageing:
    """How much less changeable answers follow the codings, per unit of log(1 + years)."""
    searches = evidence.searches
    years = years_between(evidence.photos.taken[searches.target], searches.incident)
    weight = pairs.weight * evidence.changeable / response.variance
    dated = (years >= 0) & weight.any(axis=1)
    if not dated.any():
        return Ageing(evidence.changeable, rate=0.0, typical=0.0)
    age = np.log1p(years[dated])
    typical, signal = float(age.mean()), response.expected(pairs.reading) - response.mean
    shortfall = -(weight * signal * pairs.errors(response)).sum(axis=1)[dated]
    strength = (weight * signal**2).sum(axis=1)[dated]
    # Changeable answers may follow the codings more or less than expected at every age.
    shortfall -= strength * ratio(shortfall.sum(), strength.sum())
    rate = _clear_effect(shortfall * (age - typical), strength * (age - typical) ** 2)
    return Ageing(evidence.changeable, rate=rate, typical=typical)


def fit_certainty(searches: Searches, response: Response, pairs: Pairs) -> float:
    """The error variance of a witness's other answers over that of their certain ones."""
    squares = pairs.errors(response) ** 2 / response.variance
    sure, unsure = pairs.weight * searches.certain, pairs.weight * ~searches.certain
    # Each witness is compared with themselves: one weight for all their answers changes no order.
    others = ratio((squares * unsure).sum(axis=1), unsure.sum(axis=1))
    size = ratio(sure.sum(axis=1) * unsure.sum(axis=1), pairs.weight.sum(axis=1))
    saved = others - ratio((squares * sure).sum(axis=1), sure.sum(axis=1))
    share = _clear_effect(size * saved, size * others)
    return 1 / max(1 - share, 1 / _MOST_CERTAINTY)


def _clear_effect(top: NDArray[np.float64], bottom: NDArray[np.float64]) -> float:
    """sum(top) / sum(bottom), with one term a search, if that is clearly above 0. Otherwise 0."""
    if np.count_nonzero(bottom > 1e-9) < _LEAST_SEARCHES:
        return 0.0
    effect = top.sum() / bottom.sum()
    error = np.linalg.norm(top - effect * bottom) / bottom.sum()
    return float(effect) if effect > _STANDARD_ERRORS * error else 0.0


def fit_skip_rates(searches: Searches) -> NDArray[np.float64]:
    """How often each question is skipped when asked blind, shape (F,)."""
    asked = searches.asked_blind.sum(axis=0)
    skipped = (searches.asked_blind & (searches.answers == BLANK)).sum(axis=0)
    overall = (skipped.sum() + 1) / (asked.sum() + 10)
    precision = asked / (overall * (1 - overall))
    return shrink(ratio(skipped, asked), precision, np.full(len(asked), overall), 0.3).clip(0, 0.95)
