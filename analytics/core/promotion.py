"""The test that a model or feature set must pass to replace the one in force."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from analytics.core.rows import renumbered

MIN_TARGETS = 50


@dataclass(frozen=True)
class Trial:
    """Held-out ranks of a challenger against the holder. Gain is the fall in mean rank."""

    targets: int
    holder_mean_rank: float | None = None
    challenger_mean_rank: float | None = None
    gain_interval: tuple[float, float] | None = None

    @property
    def won(self) -> bool:
        return self.gain_interval is not None and self.gain_interval[0] > 0


def judge(
    *, holder: NDArray[np.float64], challenger: NDArray[np.float64], target: NDArray[np.int64]
) -> Trial:
    """Paired 95% t interval on the gain, with each target person as one observation.

    All three arrays have shape (S,). Searches for one target share that target's coding
    errors, so they are averaged first. Below MIN_TARGETS there is no verdict.
    """
    _, group, size = np.unique(target, return_inverse=True, return_counts=True)
    if len(size) < MIN_TARGETS:
        return Trial(targets=len(size))
    before = np.bincount(group, holder) / size
    after = np.bincount(group, challenger) / size
    gain = before - after
    margin = stats.t.ppf(0.975, len(gain) - 1) * gain.std(ddof=1) / np.sqrt(len(gain))
    return Trial(
        targets=len(size),
        holder_mean_rank=float(before.mean()),
        challenger_mean_rank=float(after.mean()),
        gain_interval=(float(gain.mean() - margin), float(gain.mean() + margin)),
    )


def folds_by_target(target: NDArray[np.int64], count: int = 5) -> NDArray[np.int64]:
    """A fold number for each search, shape (S,), such that no target spans two folds.

    Targets are dealt out in order of first appearance, so the folds do not depend on how
    people happen to be numbered.
    """
    return renumbered(target) % count
