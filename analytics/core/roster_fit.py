"""How a department's witnesses stand to its roster, from searches whose target is known.

Every figure starts at its prior, which counts as so many searches. So a few drills move it little,
and none can make a fact exclude anyone.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence
from analytics.core.rows import take_photos
from mugshots.core.scale import BLANK, HIGHEST, LOWEST
from retrieval.core import particulars
from retrieval.core.records import UNKNOWN_DATE, Photos
from retrieval.core.roster import Errors, Estimates, Roster, Source

_PRIOR_SEARCHES = 20
# An error counts for no more than this many spreads, so that one wild guess teaches little.
_OUTLIER = 3
# The middle of a range wider than this many spreads, such as "over 50", is no estimate.
_WIDEST = 4
# A witness's word on sex is never taken to point the other way.
_MOST_WRONG = 0.45
_ROUNDS = 10
_DECIMALS = 3


def fit_roster(evidence: Evidence) -> Roster | None:
    """The evidence's roster, with errors fitted afresh from the prior."""
    if not evidence.roster:
        return None
    prior, slots = Errors(), evidence.roster.slots
    searches = evidence.searches[evidence.photos.searchable[evidence.searches.target]]
    targets, said = take_photos(evidence.photos, searches.target), searches.said
    codes = _codes_of(evidence.photos, searches.target)

    sex = np.array([each.sex for each in said], dtype=np.int64)
    both = (sex != BLANK) & (targets.sex != BLANK)
    dated = (searches.incident != UNKNOWN_DATE) & (targets.born_from != UNKNOWN_DATE)
    days = searches.incident - (targets.born_from.astype(np.int64) + targets.born_to) / 2
    log_age = np.log(np.where(dated & (days > 0), days / particulars.YEAR, np.nan))
    height = np.where(codes[:, particulars.HEIGHT], codes[:, particulars.HEIGHT], np.nan)
    recorded = []
    for own, each in zip(codes, said, strict=True):
        for kind, place in each.marks:
            column, misfit = particulars.mark_misfit(kind, {place} - {""})
            recorded.append(misfit[own[column]] == 0)
    errors = Errors(
        wrong_sex=min(_mean((sex != targets.sex)[both], prior.wrong_sex), _MOST_WRONG),
        log_age=_estimates(prior.log_age, log_age, np.log(_spans(said, "age") + np.arange(2))),
        height_cm=_estimates(prior.height_cm, height, _spans(said, "height_cm")),
        mark_recorded=_mean(np.array(recorded), prior.mark_recorded),
        sources=tuple(
            _source(each, targets, searches.answers[:, slots[each.key]])
            if each.key in slots
            else each
            for each in prior.sources
        ),
    )
    return replace(evidence.roster, errors=errors)


def _codes_of(photos: Photos, targets: NDArray[np.int64]) -> NDArray[np.uint8]:
    rows = np.flatnonzero(np.isin(photos.person, photos.person[targets]))
    own = take_photos(photos, rows)
    return particulars.columns(vars(own), own.placed_marks, own.person)[rows.searchsorted(targets)]


def _spans(said: NDArray[np.object_], name: str) -> NDArray[np.float64]:
    """Shape (S, 2), with NaN where the witness gave none."""
    return np.reshape([getattr(each, name) or (np.nan, np.nan) for each in said], (-1, 2))


def _mean(values: NDArray, prior: float) -> float:
    total = values.sum() + _PRIOR_SEARCHES * prior
    return round(float(total / (len(values) + _PRIOR_SEARCHES)), _DECIMALS)


def _estimates(
    prior: Estimates, truth: NDArray[np.float64], spans: NDArray[np.float64]
) -> Estimates:
    known = ~np.isnan(truth) & (spans[:, 1] - spans[:, 0] <= _WIDEST * prior.spread)
    truth, said = truth[known], spans[known].mean(axis=1)
    most = _OUTLIER * prior.spread
    error, off_centre = (said - prior.of(truth)).clip(-most, most), truth - prior.pivot
    bias = _mean(error, 0)
    # People differ by about two spreads, which puts the prior's searches on the same footing.
    variation = off_centre @ off_centre + _PRIOR_SEARCHES * (2 * prior.spread) ** 2
    tilt = float((error - bias) @ off_centre / variation)
    left = ((error - bias - tilt * off_centre) / prior.spread) ** 2
    # The scale of Student's t, by expectation-maximisation.
    variance, degrees = 1.0, particulars.DEGREES
    for _ in range(_ROUNDS):
        variance = _mean(left * (degrees + 1) / (degrees + left / variance), 1)
    return replace(
        prior,
        bias=prior.bias + bias,
        slope=round(prior.slope + tilt, _DECIMALS),
        spread=round(prior.spread * variance**0.5, _DECIMALS),
    )


def _source(prior: Source, targets: Photos, answers: NDArray[np.uint8]) -> Source:
    """All of a column's levels first move together, and then each by its own searches."""
    levels, classes = np.array(prior.levels), prior.classes(targets)
    known = (answers != BLANK) & (levels[classes] > 0)
    classes, error = classes[known], (answers - levels[classes])[known]
    shift = _mean(error, 0)
    own = [_mean(error[classes == each] - shift, 0) for each in range(len(levels))]
    fitted = (levels + shift + own).clip(LOWEST, HIGHEST).round(_DECIMALS) * (levels > 0)
    return replace(prior, levels=tuple(fitted.tolist()))
