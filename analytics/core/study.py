"""A study: a catalogue, a coded gallery, and searches split into training and test."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from analytics.core.evidence import Evidence, Searches
from mugshots.core.scale import Scale
from retrieval.core.records import UNKNOWN_DATE, Codings, Photos


@dataclass(frozen=True)
class Study:
    scales: tuple[Scale, ...]
    # Coded photos in order of first appearance, then the uncoded. `Codings.photo` and
    # `Searches.target` index this.
    photo_names: tuple[str, ...]
    photo_files: dict[str, Path]
    rater_names: tuple[str, ...]  # `Codings.rater` indexes this
    photos: Photos
    codings: Codings
    train: Searches
    test: Searches
    train_names: tuple[str, ...]
    test_names: tuple[str, ...]

    def evidence(self, train: int | None = None) -> Evidence:
        """The codings and the first `train` training searches (all by default). No test row."""
        if train is not None and train < 0:
            raise ValueError("The number of training searches cannot be negative.")
        return Evidence(
            photos=self.photos,
            codings=self.codings,
            searches=self.train[:train],
            changeable=np.array([scale.changeable for scale in self.scales], dtype=np.bool_),
        )


def full_descriptions(target: NDArray[np.int64], answers: NDArray[np.uint8]) -> Searches:
    """Drills in which every question was asked in fixed order, so that a blank is a skip.

    `target` has shape (S,) and `answers` (S, F).
    """
    return Searches(
        target=target,
        answers=answers,
        asked=np.ones(answers.shape, dtype=np.bool_),
        asked_blind=np.ones(answers.shape, dtype=np.bool_),
        certain=np.zeros(answers.shape, dtype=np.bool_),
        incident=np.full(len(target), UNKNOWN_DATE, dtype=np.int32),
        led=np.zeros(len(target), dtype=np.bool_),
    )
