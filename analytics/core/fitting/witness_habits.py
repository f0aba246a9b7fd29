"""What only real searches can teach: what a certain answer is worth, and what is skipped."""

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Searches
from analytics.core.fitting.answer_model import Pairs
from analytics.core.fitting.shrinkage import ratio, shrink
from mugshots.core.scale import BLANK
from retrieval.core.encoding import AnswerModel

# Certainty counts once this many searches show its effect, at this many standard errors.
_LEAST_SEARCHES = 20
_STANDARD_ERRORS = 2.0
# A witness who is sure and wrong must not bury the target.
_MOST_CERTAINTY = 3.0
# Before any evidence, one question in ten is skipped.
_PRIOR_SKIPPED, _PRIOR_ASKED = 1, 10
# The prior standard deviation of a question's skip rate about the overall one.
_SKIP_SPREAD = 0.3
# Every question keeps some worth, so that it can be asked and its rate corrected.
_HIGHEST_SKIP_RATE = 0.95


def fit_certainty(searches: Searches, model: AnswerModel, pairs: Pairs) -> float:
    """The error variance of a witness's other answers over that of their certain ones, or 1.

    The share of variance that certainty saves is a ratio estimator, sum(saved) / sum(others), with
    one term a search. Each witness is compared with themselves, because one weight for all their
    answers would change no order.
    """
    squares = pairs.errors(model) ** 2 / model.variance
    sure, unsure = pairs.weight * searches.certain, pairs.weight * ~searches.certain
    # The precision of a difference between means of m and n answers is m n / (m + n).
    precision = ratio(sure.sum(axis=1) * unsure.sum(axis=1), pairs.weight.sum(axis=1))
    others = precision * ratio((squares * unsure).sum(axis=1), unsure.sum(axis=1))
    saved = others - precision * ratio((squares * sure).sum(axis=1), sure.sum(axis=1))
    if np.count_nonzero(others > 1e-9) < _LEAST_SEARCHES:
        return 1.0
    share = float(saved.sum() / others.sum())
    standard_error = np.linalg.norm(saved - share * others) / others.sum()
    if share <= _STANDARD_ERRORS * standard_error:
        return 1.0
    return 1 / max(1 - share, 1 / _MOST_CERTAINTY)


def fit_skip_rates(searches: Searches) -> NDArray[np.float64]:
    """How often each question is skipped when asked blind, shrunk to the overall rate. (F,)."""
    asked = searches.asked_blind.sum(axis=0)
    skipped = (searches.asked_blind & (searches.answers == BLANK)).sum(axis=0)
    overall = (skipped.sum() + _PRIOR_SKIPPED) / (asked.sum() + _PRIOR_ASKED)
    precision = asked / (overall * (1 - overall))
    rates = shrink(ratio(skipped, asked), precision, np.full(len(asked), overall), _SKIP_SPREAD)
    return rates.clip(0, _HIGHEST_SKIP_RATE)
