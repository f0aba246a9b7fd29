"""How simulated rank moves with the number of features, errors, omissions and gallery size."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analytics.core.coded_gallery import CodedGallery
from analytics.core.selection import DEFAULT_K, select_by_model
from analytics.core.selection.ranks import SubsetRanker
from analytics.core.simulator import simulate, with_errors
from analytics.core.studies.study import Study
from mugshots.core.scale import BLANK

PHOTOS = 1000
SET_SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 60, 75, 90)
ERROR_PERCENTS = (0, 5, 10, 15, 20, 25, 30, 40, 50)
OMISSION_PERCENTS = (0, 10, 20, 30, 40, 50, 60, 70, 80, 90)
GALLERY_SIZES = (100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)
_RANDOM_ORDERS = 10


@dataclass(frozen=True)
class Curve:
    """Ranks at each x, for each labelled line."""

    name: str
    title: str
    x_label: str
    x: Sequence[int]
    lines: dict[str, list[float]]
    paper_mark: tuple[int, str]  # an x that the paper speaks of, and what it says
    y_label: str = f"Mean rank of the target among {PHOTOS:,} photos"
    log_x: bool = False


def curves(study: Study, seed: int) -> list[Curve]:
    """Sets are chosen on the study's training searches, and every rank is of a test search."""
    rng = np.random.default_rng(seed)
    ranker = _ranker(study)
    order = select_by_model(study.evidence(), len(study.scales))
    sets = {f"all {len(order)} features": order, f"the model's {DEFAULT_K}": order[:DEFAULT_K]}

    def omit(answers: NDArray[np.uint8], rate: float) -> NDArray[np.uint8]:
        return np.where(rng.random(answers.shape) < rate, np.uint8(BLANK), answers)

    def err(answers: NDArray[np.uint8], rate: float) -> NDArray[np.uint8]:
        return with_errors(answers, rate, rng)

    return [
        Curve(
            name="features",
            title="Rank against number of features",
            x_label="Features asked",
            x=SET_SIZES,
            lines=_by_set_size(ranker, study, order, rng),
            paper_mark=(DEFAULT_K, "the paper's ten"),
        ),
        Curve(
            name="errors",
            title="Rank against error rate",
            x_label="Answers replaced by another level at random (%)",
            x=ERROR_PERCENTS,
            lines=_spoiled(ranker, study, sets, err, ERROR_PERCENTS),
            paper_mark=(25, "paper: good up to 25%"),
        ),
        Curve(
            name="omissions",
            title="Rank against omission rate",
            x_label="Answers removed at random (%)",
            x=OMISSION_PERCENTS,
            lines=_spoiled(ranker, study, sets, omit, OMISSION_PERCENTS),
            paper_mark=(50, "paper: good up to 50%"),
        ),
        Curve(
            name="gallery-size",
            title="Rank against gallery size",
            x_label="Photos in the gallery",
            x=GALLERY_SIZES,
            lines=_by_gallery_size(sets, seed),
            y_label="Rank of the target",
            paper_mark=(10_000, "paper: good past 10,000"),
            log_x=True,
        ),
    ]


def _ranker(study: Study) -> SubsetRanker:
    return SubsetRanker(CodedGallery.of(study.evidence()))


def _by_set_size(
    ranker: SubsetRanker, study: Study, order: Sequence[int], rng: np.random.Generator
) -> dict[str, list[float]]:
    shuffles = [rng.permutation(order).tolist() for _ in range(_RANDOM_ORDERS)]
    return {
        label: [
            float(np.mean([ranker.ranks(study.test, features[:k]) for features in orders]))
            for k in SET_SIZES
        ]
        for label, orders in (("In the model's order", [order]), ("In random order", shuffles))
    }


def _spoiled(
    ranker: SubsetRanker,
    study: Study,
    sets: dict[str, tuple[int, ...]],
    spoil: Callable[[NDArray[np.uint8], float], NDArray[np.uint8]],
    percents: Sequence[int],
) -> dict[str, list[float]]:
    """The paper does not say what its own simulations spoiled, so both readings are drawn."""
    starts = {
        "Simulated witness": study.test.answers,
        "Copy of the coding": ranker.gallery.target_levels(study.test),
    }
    lines = {}
    for start, answers in starts.items():
        spoiled = [replace(study.test, answers=spoil(answers, p / 100)) for p in percents]
        for name, features in sets.items():
            lines[f"{start}, {name}"] = [float(ranker.ranks(s, features).mean()) for s in spoiled]
    return lines


def _by_gallery_size(sets: dict[str, tuple[int, ...]], seed: int) -> dict[str, list[float]]:
    lines: dict[str, list[float]] = {}
    for size in GALLERY_SIZES:
        # Another seed, so that nobody here helped to choose the sets.
        study = simulate(photos=size, seed=seed + 1, train=0).study
        ranker = _ranker(study)
        ranks = {name: ranker.ranks(study.test, features) for name, features in sets.items()}
        for average, take in (("Mean", np.mean), ("Median", np.median)):
            for name in sets:
                lines.setdefault(f"{average}, {name}", []).append(float(take(ranks[name])))
    return lines
