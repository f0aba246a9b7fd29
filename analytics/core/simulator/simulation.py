"""Simulated studies: invented faces, coded by biased raters and described by fallible witnesses.

The constants are calibrated so that 1,000 photos rank about as Lee & Whalen's did. That makes
the simulator a test bed, and no evidence for the paper.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Searches, full_descriptions
from analytics.core.simulator.faces import BLOCK, SCALES, draw_faces, feature_property
from analytics.core.simulator.rosters import Bodies, draw_bodies, record, tell
from analytics.core.studies.roster_files import on_the_day
from analytics.core.studies.study import Study
from mugshots.core.scale import BLANK, HIGHEST, LOWEST
from retrieval.core.records import Codings

RATERS = 13


def _by_salience(*, faintest: float, plainest: float) -> NDArray[np.float64]:
    return faintest + (plainest - faintest) * feature_property("salience")


# Standard deviations, in scale points, per feature.
_RATER_NOISE = _by_salience(faintest=0.75, plainest=0.5)
_WITNESS_NOISE = _by_salience(faintest=0.95, plainest=0.58)
_SKIP_RATE = _by_salience(faintest=0.48, plainest=0.02)
_NOT_VISIBLE_RATE = feature_property("hidden")
# The raters are the same thirteen whatever the seed: a lean overall, and one on each scale.
_habits = np.random.default_rng(1994)
RATER_BIAS = _RATER_NOISE * (
    _habits.normal(0, 0.2, (RATERS, 1)) + _habits.normal(0, 0.3, (RATERS, len(_RATER_NOISE)))
)
# Witnesses differ: sigma of the log-normal factors on their noise and on their skip rate.
_ACCURACY_SPREAD = 0.2
_SKIPPING_SPREAD = 0.3
_MOST_SKIPPED = 0.9
# A few barely saw the face. They are why the mean rank is far above the median.
_POOR_VIEW_RATE = 0.05
_NOISE_WITH_POOR_VIEW = 4
_GROSS_ERROR_RATE = 0.02
# "None at all" is easier to judge than an amount.
_NOISE_WHEN_ABSENT = 0.5


@dataclass(frozen=True)
class Simulation:
    study: Study
    faces: NDArray[np.float32]  # (N, F) each person's true look, 1 to 5
    female: NDArray[np.bool_]  # (N,)
    bodies: Bodies


def simulate(
    *, photos: int, seed: int, train: int = 300, test: int = 1000, second_codings: float = 0.0
) -> Simulation:
    """A study of `photos` people. A share `second_codings` is coded again by another rater.

    Each stage has its own random stream, so the numbers of searches and of second codings change
    neither the people nor their first codings.
    """
    if photos < 2:
        raise ValueError("A simulated study needs at least 2 photos.")
    if min(seed, train, test) < 0:
        raise ValueError("The seed and the numbers of searches cannot be negative.")
    if not 0 <= second_codings <= 1:
        raise ValueError("The share of second codings must be from 0 to 1.")
    people, coding, training, testing, jail = np.random.default_rng(seed).spawn(5)
    faces, female = draw_faces(photos, people)
    bodies = draw_bodies(faces, female, jail)
    # Training takes at most half of the people, and the test the rest.
    train_pool, test_pool = np.split(people.permutation(photos), [min(train, photos // 2)])
    train_targets, test_targets = np.resize(train_pool, train), np.resize(test_pool, test)
    study = Study(
        scales=SCALES,
        photo_names=_names("p", photos, digits=4),
        photo_files={},
        rater_names=_names("r", RATERS, digits=2),
        photos=record(bodies, jail),
        codings=_code(faces, second_codings, coding),
        train=_searches(bodies, train_targets, training),
        test=_searches(bodies, test_targets, testing),
        train_names=_names("train", train, digits=4),
        test_names=_names("test", test, digits=4),
    )
    return Simulation(study=study, faces=faces, female=female, bodies=bodies)


def _searches(bodies: Bodies, targets: NDArray[np.int64], rng: np.random.Generator) -> Searches:
    answers = describe(bodies.faces[targets], rng)
    said = [tell(bodies, *each, rng) for each in zip(targets, answers, strict=True)]
    return on_the_day(full_descriptions(targets, answers), said)


def describe(faces: NDArray[np.float32], rng: np.random.Generator) -> NDArray[np.uint8]:
    """A new witness's answers for each face, shape (S, F), BLANK where skipped.

    Every witness answers at least one question.
    """
    count = len(faces)
    noise = _WITNESS_NOISE * rng.lognormal(0, _ACCURACY_SPREAD, (count, 1))
    noise[rng.random(count) < _POOR_VIEW_RATE] *= _NOISE_WITH_POOR_VIEW
    answers = with_errors(_judge(faces, 0, noise, rng), _GROSS_ERROR_RATE, rng)
    skip_rate = _SKIP_RATE * rng.lognormal(0, _SKIPPING_SPREAD, (count, 1))
    margin = rng.random(faces.shape) - np.minimum(skip_rate, _MOST_SKIPPED)
    margin[np.arange(count), margin.argmax(axis=1)] = 1
    answers[margin < 0] = BLANK
    return answers


def with_errors(
    answers: NDArray[np.uint8], rate: float, rng: np.random.Generator
) -> NDArray[np.uint8]:
    """A copy in which each answer, with probability `rate`, is one of the four other levels."""
    wrong = (rng.random(answers.shape) < rate) & (answers != BLANK)
    other = (answers + rng.integers(0, HIGHEST - 1, answers.shape)) % HIGHEST + LOWEST
    return np.where(wrong, other, answers).astype(np.uint8)


def _code(faces: NDArray[np.float32], second_share: float, rng: np.random.Generator) -> Codings:
    count = len(faces)
    first_pass, second_pass = rng.spawn(2)
    again = np.sort(second_pass.permutation(count)[: round(second_share * count)])
    # Dealt out in turn, so that raters are numbered in order of appearance, as in a folder.
    first = np.arange(count) % RATERS
    second = (first[again] + second_pass.integers(1, min(RATERS, count), len(again))) % RATERS
    values = [_rate(faces, first, first_pass), _rate(faces[again], second, second_pass)]
    return Codings(
        photo=np.concatenate([np.arange(count), again]),
        rater=np.concatenate([first, second]),
        values=np.concatenate(values),
    )


def _rate(
    faces: NDArray[np.float32], rater: NDArray[np.int64], rng: np.random.Generator
) -> NDArray[np.uint8]:
    values = np.empty(faces.shape, dtype=np.uint8)
    for start in range(0, len(faces), BLOCK):
        rows = slice(start, start + BLOCK)
        judged = _judge(faces[rows], RATER_BIAS[rater[rows]], _RATER_NOISE, rng)
        values[rows] = np.where(rng.random(judged.shape) < _NOT_VISIBLE_RATE, BLANK, judged)
    return values


def _judge(
    faces: NDArray[np.float32],
    bias: NDArray[np.float64] | float,
    noise: NDArray[np.float64],
    rng: np.random.Generator,
) -> NDArray[np.uint8]:
    error = bias + noise * rng.standard_normal(faces.shape)
    error[faces <= LOWEST] *= _NOISE_WHEN_ABSENT
    return np.rint(faces + error).clip(LOWEST, HIGHEST).astype(np.uint8)


def _names(prefix: str, count: int, *, digits: int) -> tuple[str, ...]:
    digits = max(digits, len(str(count)))
    return tuple(f"{prefix}{number:0{digits}}" for number in range(1, count + 1))
