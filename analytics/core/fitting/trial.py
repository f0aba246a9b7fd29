"""Refitting: a new model replaces the one in force only by beating it on held-out targets."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence, Searches, full_descriptions
from analytics.core.fitting.estimate import fit
from analytics.core.fitting.holdout import Holdout
from analytics.core.promotion import MIN_TARGETS, Trial, folds_by_target, judge
from analytics.core.rows import (
    first_and_last,
    fixed_sample,
    renumbered,
    second_codings,
    take,
    usable,
)
from mugshots.core.scale import BLANK
from retrieval.core.model import Model

# Only the latest so many judge, which bounds the time of a nightly run.
_MOST_SEARCHES = 3_000
# Second codings make the number of targets up to this.
_WANTED_TARGETS = 300
# A description is judged in parts of at least this many answers, about an interview's length.
_INTERVIEW = 20
_MOST_PARTS = 4


@dataclass(frozen=True)
class Refit:
    candidate: Model | None  # None with too little evidence
    trial: Trial
    model: Model  # the candidate if it won, otherwise the model in force
    basis: dict[str, int]


def refit(evidence: Evidence, *, in_force: Model) -> Refit:
    """Fit on all of the evidence, and try that fit by cross-validation against `in_force`.

    The result depends on the order of the rows, and not on the values of any keys.
    """
    in_force = in_force.widened(evidence.features)
    photos = replace(evidence.photos, person=renumbered(evidence.photos.person))
    evidence = replace(evidence, photos=photos)
    sound = usable(evidence)
    judging = sound.searches[~sound.searches.led][-_MOST_SEARCHES:]
    searched = np.unique(photos.person[judging.target])
    first, last = second_codings(sound.codings)
    basis = {"searches": len(sound.searches), "second_codings": len(first)}

    # Between two learned models, the question is which knows witnesses better, not coders.
    witnesses_decide = in_force.learned and len(searched) >= MIN_TARGETS
    wanted = 0 if witnesses_decide else max(_WANTED_TARGETS - len(searched), 0)
    spare = np.flatnonzero(~np.isin(photos.person[sound.codings.photo[first]], searched))
    playing = spare[fixed_sample(len(spare), wanted)]
    recoded = sound.codings.photo[first[playing]]
    targets = len(searched) + len(np.unique(photos.person[recoded]))
    if targets < MIN_TARGETS:
        return Refit(None, Trial(targets), in_force, basis)

    holdouts = [Holdout.sampled(replace(sound, searches=_in_parts(judging)))]
    if len(playing):
        holdouts.append(_coders_as_witnesses(sound, first[playing], last[playing]))
        holdouts.append(_coders_as_witnesses(sound, last[playing], first[playing]))
    trial = _cross_validate(evidence, holdouts, recoded, in_force)
    candidate = fit(evidence)
    return Refit(candidate, trial, candidate if trial.won else in_force, basis)


def _coders_as_witnesses(
    evidence: Evidence, staying: NDArray[np.int64], playing: NDArray[np.int64]
) -> Holdout:
    """The codings in rows `playing` search a gallery that holds those in `staying` instead.

    Everyone has one photo with one coding there, so that the targets are like the rest.
    """
    codings, person = evidence.codings, evidence.photos.person
    rows = np.concatenate([staying, first_and_last(codings)[0]])
    rows = rows[np.unique(person[codings.photo[rows]], return_index=True)[1]]
    playing = playing[np.isin(staying, rows)]
    searches = _in_parts(full_descriptions(codings.photo[playing], codings.values[playing]))
    return Holdout.sampled(replace(evidence, codings=take(codings, rows), searches=searches))


def _in_parts(searches: Searches) -> Searches:
    """Long descriptions dealt out into several short ones.

    Ninety answers put most targets first under any ranker, and leave the verdict to the luck of
    a few bad witnesses. Parts of one description still count as a single target.
    """
    given = searches.answers != BLANK
    parts = np.maximum(given.sum(axis=1) // _INTERVIEW, 1)
    row, part = np.nonzero(np.arange(_MOST_PARTS) < parts[:, None])
    dealt = given.cumsum(axis=1)[row] % parts[row, None] == part[:, None]
    return replace(searches[row], answers=searches.answers[row] * dealt)


def _cross_validate(
    evidence: Evidence, holdouts: list[Holdout], recoded: NDArray[np.int64], in_force: Model
) -> Trial:
    people = np.concatenate([holdout.people for holdout in holdouts])
    folds = folds_by_target(people)
    bounds = np.cumsum([len(holdout.searches) for holdout in holdouts])[:-1]
    holder, challenger = np.empty((2, len(people)))
    for fold in np.unique(folds):
        held = folds == fold
        rows = [np.flatnonzero(part) for part in np.split(held, bounds)]
        hidden = np.isin(evidence.photos.person, people[held])
        fresh = fit(_without(evidence, hidden, recoded))
        standing = in_force
        if in_force.learned:
            # It has seen the held-out targets, and would win on memory. What stands in for it is
            # a fit on the evidence that it had, less the same targets.
            earlier = replace(
                evidence,
                codings=take(evidence.codings, slice(in_force.learned.codings)),
                searches=evidence.searches[: in_force.learned.searches],
                predicted=evidence.predicted if in_force.blend else None,
            )
            standing = fit(_without(earlier, hidden, recoded))
        for ranks, model in ((holder, standing), (challenger, fresh)):
            ranks[held] = np.concatenate(
                [holdout.ranks(model, part) for holdout, part in zip(holdouts, rows, strict=True)]
            )
    return judge(holder=holder, challenger=challenger, target=people)


def _without(evidence: Evidence, hidden: NDArray[np.bool_], recoded: NDArray[np.int64]) -> Evidence:
    """Less every search for a hidden photo, and the codings of one that will play the witness."""
    return replace(
        evidence,
        codings=take(evidence.codings, ~np.isin(evidence.codings.photo, recoded[hidden[recoded]])),
        searches=evidence.searches[~hidden[evidence.searches.target]],
    )
