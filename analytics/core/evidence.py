"""What a department or a study knows: its codings, and searches whose target is known."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from retrieval.core.records import UNKNOWN_DATE, Codings, Photos, Said
from retrieval.core.roster import Roster


@dataclass(frozen=True)
class Searches:
    """S descriptions of known targets on F features, oldest first."""

    target: NDArray[np.int64]  # (S,) row of the photo that a search would show of the target
    answers: NDArray[np.uint8]  # (S, F) 1 to 5, or BLANK where skipped or not asked
    asked: NDArray[np.bool_]  # (S, F)
    # Asked at random or in fixed order. Adaptive questions would bias skip rates.
    asked_blind: NDArray[np.bool_]  # (S, F)
    certain: NDArray[np.bool_]  # (S, F)
    incident: NDArray[np.int32]  # (S,) day, or UNKNOWN_DATE
    # The search itself produced the lead. Such cases are selected on success, so they may
    # help to fit a model but never judge one.
    led: NDArray[np.bool_]  # (S,)
    said: NDArray[np.object_]  # (S,) each a Said

    def __len__(self) -> int:
        return len(self.target)

    def __getitem__(self, rows: slice | NDArray[np.int64] | NDArray[np.bool_]) -> "Searches":
        return Searches(**{f.name: getattr(self, f.name)[rows] for f in fields(self)})


@dataclass(frozen=True)
class Evidence:
    """Everything that measures, selection and fitting may look at."""

    photos: Photos
    codings: Codings
    searches: Searches
    # (P, F) the photo model's codes, or BLANK. Only the ranker reads them: they are no coding.
    predicted: NDArray[np.uint8] | None = None
    # With this, the photos' booking facts are evidence too.
    roster: Roster | None = None

    @property
    def features(self) -> int:
        return self.codings.values.shape[1]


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
        said=np.full(len(target), Said(), dtype=np.object_),
    )
