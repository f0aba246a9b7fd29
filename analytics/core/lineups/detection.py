"""Signal-detection figures for lineups whose truth is known, with 95% intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from analytics.core.figures import Figure, no_figure, ratio_or_nan, wilson

SUSPECT, FILLER, REJECTION = "suspect", "filler", "rejection"
REPLICATES = 1000
# A finer scale is thinned to this many points on the curves. The partial AUC uses every value.
MOST_POINTS = 21
_CELLS_AT_ONCE = 1_000_000

Floats = NDArray[np.float64]


class LineupResponse(NamedTuple):
    present: bool  # the perpetrator was in the lineup
    size: int
    choice: str
    confidence: float | None


class Point(NamedTuple):
    """Rates of suspect IDs made with at least this confidence. None takes in every ID."""

    confidence: float | None
    correct_id_rate: Figure
    false_id_rate: Figure


class Band(NamedTuple):
    """Suspect IDs from this confidence up to the next band's."""

    confidence: float
    accuracy: Figure


@dataclass(frozen=True)
class Analysis:
    present: int
    absent: int
    correct_id_rate: Figure
    false_id_rate: Figure
    d_prime: Figure
    pauc: Figure
    roc: list[Point]
    cac: list[Band]


def analyse(
    tally: Mapping[LineupResponse, int], *, designated: bool, bands: Sequence[float] | None = None
) -> Analysis | None:
    """None unless there are lineups both with and without the perpetrator.

    With a `designated` innocent suspect, a false ID is a pick of that person. Otherwise each
    filler pick without the perpetrator counts as 1 / size of one. Either way, any pick at a showup
    is of its suspect. The two kinds of lineup are resampled apart, and all curves use rates, so
    unequal groups bend nothing.
    """
    stated = sorted({r.confidence for r in tally if r.confidence is not None}, reverse=True)
    # An ID without a confidence counts in the overall rates, as the least confident of all.
    thresholds = np.array([*stated, -np.inf])
    right = _Group(tally, thresholds, present=True, designated=True)
    wrong = _Group(tally, thresholds, present=False, designated=designated)
    if not (right.n and wrong.n):
        return None
    points = np.unique(np.linspace(0, len(stated) - 1, min(len(stated), MOST_POINTS)).round())
    shown = [stated[int(point)] for point in points]
    edges = sorted(shown if bands is None else bands, reverse=True)
    # Column 0 of a curve is the origin, so this is the column of "at least that confident".
    columns = np.searchsorted(-thresholds, -np.array([*edges, *shown, -np.inf]), side="right")

    random, batch = np.random.default_rng(0), max(_CELLS_AT_ONCE // len(tally), 1)
    parts = [
        _summarise(right.curves(right.counts[None]), wrong.curves(wrong.counts[None]), columns)
    ]
    for done in range(0, REPLICATES, batch):
        count = min(batch, REPLICATES - done)
        parts.append(_summarise(right.drawn(random, count), wrong.drawn(random, count), columns))
    # Row 0 is the data, and the other rows are its replicates.
    correct, false, area = (np.concatenate(each) for each in zip(*parts, strict=True))

    n = right.n + wrong.n
    roc = [
        Point(confidence, right.rate(correct[:, column]), wrong.rate(false[:, column]))
        for column, confidence in enumerate([*shown, None], start=len(edges))
    ]
    overall = roc[-1]
    if len(roc) > 1 and overall[1:] == roc[-2][1:]:
        roc.pop()
    within = [np.diff(rates[:, : len(edges)], prepend=0).T for rates in (correct, false)]
    return Analysis(
        present=right.n,
        absent=wrong.n,
        correct_id_rate=overall.correct_id_rate,
        false_id_rate=overall.false_id_rate,
        d_prime=_percentile(_z(correct[:, -1], right.n) - _z(false[:, -1], wrong.n), n),
        pauc=_percentile(area, n),
        roc=roc,
        cac=[
            Band(edge, _accuracy(hits, alarms, right.n, wrong.n))
            for edge, hits, alarms in zip(edges, *within, strict=True)
        ][::-1],
    )


class _Group:
    """The lineups with the perpetrator, or those without, most confident responses first."""

    def __init__(
        self,
        tally: Mapping[LineupResponse, int],
        thresholds: Floats,
        *,
        present: bool,
        designated: bool,
    ) -> None:
        cells = sorted(
            (np.inf if r.confidence is None else -r.confidence, r.size, r.choice, count)
            for r, count in tally.items()
            if r.present == present
        )
        self.counts = np.array([count for *_, count in cells], dtype=np.int64)
        self.n, self._designated = int(self.counts.sum()), designated
        self._credit = np.array(
            [
                float(choice == SUSPECT)
                if designated and size > 1
                else (choice != REJECTION) / size
                for _, size, choice, _ in cells
            ]
        )
        self._ends = np.searchsorted([cell[0] for cell in cells], -thresholds, side="right")

    def curves(self, counts: NDArray[np.int64]) -> Floats:
        """Cumulative ID rates from the origin, shape (samples, 1 + thresholds)."""
        running = np.pad(np.cumsum(counts * self._credit, axis=1), ((0, 0), (1, 0)))
        return np.asarray(running[:, [0, *self._ends]] / self.n)

    def drawn(self, random: np.random.Generator, count: int) -> Floats:
        return self.curves(random.multinomial(self.n, self.counts / self.n, count))

    def rate(self, values: Floats) -> Figure:
        """From the data's rate and its replicates.

        Resampling few lineups claims too much, so a plain share takes Wilson's interval. So does
        an estimated rate of 0, which would have no interval at all.
        """
        found = _percentile(values, self.n)
        if self._designated or values[0] in (0, 1):
            low, high = wilson(float(values[0]), self.n)
            found["low"], found["high"] = max(low, 0.0), min(high, 1.0)
        return found


def _summarise(
    correct: Floats, false: Floats, columns: NDArray[np.intp]
) -> tuple[Floats, Floats, Floats]:
    return correct[:, columns], false[:, columns], np.asarray(np.trapezoid(correct, false, axis=1))


def _z(rates: Floats, n: int) -> Floats:
    """A rate of 0 or 1 moves in by half a lineup (Macmillan & Kaplan), and no other does."""
    return np.asarray(
        ndtri(np.where(rates <= 0, 0.5 / n, np.where(rates >= 1, 1 - 0.5 / n, rates)))
    )


def _percentile(values: Floats, n: int) -> Figure:
    low, high = np.nanquantile(values, [0.025, 0.975])
    return {"value": float(values[0]), "low": float(low), "high": float(high), "n": n}


def _accuracy(correct: Floats, false: Floats, present: int, absent: int) -> Figure:
    """correct / (correct + false), as if half of all lineups held the perpetrator."""
    right, wrong = float(correct[0]), float(false[0])
    if not right + wrong:
        return no_figure(0, "No IDs at this confidence.")
    ids = max(round(right * present + wrong * absent), 1)
    found = _percentile(ratio_or_nan(correct, correct + false), ids)
    if not wrong:
        found["low"] = right / (right + wilson(0, absent)[1])
    if not right:
        most = wilson(0, present)[1]
        found["high"] = most / (most + wrong)
    return found
