"""How often mock witnesses, who know only the description, would pick each member.

The values that chose the fillers flatter them. So the estimate is not made from those values, but
over many draws of how each member might truly look, given the errors of their sources.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from witnesses.core.fillers.comparison import GROSS, PLAIN, Comparison
from witnesses.core.fillers.features import Floats
from witnesses.core.fillers.pictures import QUALITIES

DRAWS = 300
# The variance that one mock witness's misreading of a feature adds to a face's squared misfit.
_MISREADING = 8.0
# A filler is set aside by so many nats for each point by which their plainest difference goes
# beyond what is allowed, and for each unit by which their picture is more than well apart.
_DISMISSAL, _PICTURE_DISMISSAL = 1.5, 0.7
_WELL_APART = 1.4
# However much is wrong with a filler, some mock witnesses overlook it.
_MOST = 3.0


@dataclass(frozen=True)
class Estimate:
    suspect_share: float
    # Tredoux's E, 1 / Σ share²: the number of members who are plausible choices.
    effective_size: float
    # Eight draws in ten lie between these.
    size_low: float
    size_high: float


class MockWitnesses:
    """Each member's appeal depends on the suspect alone, so any lineup of them is quickly judged.

    It is the Gumbel approximation to picking the face nearest the description.
    """

    def __init__(self, comparison: Comparison, places: int) -> None:
        self._comparison = comparison
        distinctive = comparison.features.distinctive
        noticed = comparison.salient | distinctive
        self._slots = (noticed | comparison.described) & ~comparison.hidden
        self._noticed = noticed[self._slots]
        self._allowed = np.where(distinctive, PLAIN, GROSS)[self._slots]
        # One set of draws for each place, so that a swap changes only what the new face changes.
        shape = places + 1, DRAWS, int(self._slots.sum())
        self._noise = np.random.default_rng(0).standard_normal(shape)
        self._error = np.sqrt(comparison.looks.doubt[:, self._slots])
        self._suspect = self._faces(0, 0)
        self._appeals: dict[tuple[int, int], Floats] = {}

    def estimate(self, fillers: Sequence[int]) -> Estimate:
        """For the suspect with these rows."""
        shares = self._shares(fillers)
        low, high = np.quantile(_sizes(shares), [0.1, 0.9]).tolist()
        return Estimate(float(shares[0].mean()), float(_sizes(shares).mean()), low, high)

    def effects(self, fillers: Sequence[int], candidate: int) -> list[float]:
        """The change in effective size, were the candidate to take each filler's place."""
        swaps = ([*fillers[:at], candidate, *fillers[at + 1 :]] for at in range(len(fillers)))
        before, *after = (_sizes(self._shares(each)).mean() for each in (fillers, *swaps))
        return [float(each - before) for each in after]

    def _shares(self, fillers: Sequence[int]) -> Floats:
        """Shape (members, DRAWS)."""
        appeal = np.array([self._appeal(row, place) for place, row in enumerate([0, *fillers])])
        weights = np.exp(appeal - appeal.max(axis=0))
        return np.asarray(weights / weights.sum(axis=0))

    def _faces(self, row: int, place: int) -> Floats:
        mean = self._comparison.looks.mean[row, self._slots]
        return np.asarray(mean + self._error[row] * self._noise[place])

    def _appeal(self, row: int, place: int) -> Floats:
        """The logarithm of someone's share, up to a constant, in each draw."""
        if (row, place) not in self._appeals:
            comparison, faces = self._comparison, self._faces(row, place)
            described = comparison.described[self._slots]
            misfit = (faces - comparison.description[self._slots])[:, described] ** 2
            scale = np.sqrt(6 * _MISREADING * max(described.sum(), 1)) / np.pi
            unlike = (np.abs(faces - self._suspect) - self._allowed)[:, self._noticed]
            dismissal = _DISMISSAL * unlike.max(axis=1, initial=0).clip(0, 3)
            dismissal = _MOST * np.tanh((dismissal + self._evident(row)) / _MOST)
            self._appeals[row, place] = -misfit.sum(axis=1) / scale - dismissal
        return self._appeals[row, place]

    def _evident(self, row: int) -> float:
        comparison = self._comparison
        shown = np.array([not each.quiet for each in QUALITIES]) & ~comparison.greyed
        pictures = (np.nan_to_num(comparison.pictures[row]) - _WELL_APART).clip(0, 2) @ shown
        marks = sum(mark.pull for mark in comparison.marks if row and not mark.shared[row])
        return float(_PICTURE_DISMISSAL * pictures + marks)


def _sizes(shares: Floats) -> Floats:
    return np.asarray(1 / (shares**2).sum(axis=0))
