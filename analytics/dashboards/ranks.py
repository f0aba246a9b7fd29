"""The target's rank: how well the search works, whatever the witness then does."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from django.db.models import IntegerField
from django.db.models.functions import Cast
from numpy.typing import NDArray

from analytics.charts.data import Reference
from analytics.core.figures import Figure, mean_figure, median_figure, rate
from analytics.core.published_ranks import PAPER_MEAN
from analytics.dashboards.filters import DashboardFilters
from analytics.dashboards.panels import PERCENT, Bars, Cell, Column, Lines, Panel, nothing_yet
from analytics.dashboards.viewings import no_truth, viewings
from analytics.sql_aggregates import packed_columns

Floats = NDArray[np.float64]

FIRST = (1, 2, 5, 10, 25, 50, 120, 250, 500, 1000)
BANDS = (0, 1, 5, 10, 25, 50, 120, 500)
PAPER_TOP_TEN = 0.9


@dataclass(frozen=True)
class Group:
    key: str
    name: str
    rank: Floats
    gallery: Floats
    # NaN until the nightly run has ranked the search again.
    own: Floats
    paper: Floats


def panels(scope: DashboardFilters) -> list[Panel]:
    ranked = viewings(scope).filter(rank__isnull=False)
    led, *ranks = packed_columns(
        ranked, Cast("led", IntegerField()), "rank", "gallery", "own_rank", "paper_rank"
    )
    kinds = (
        [("drills", "Drills")]
        if scope.drills
        else [("found_otherwise", "Found by other means"), ("led", "The search gave the lead")]
    )
    groups = [
        Group(*kind, *(each[led == flag] for each in ranks)) for flag, kind in enumerate(kinds)
    ]
    if not len(led):
        later = " A confirmed case is ranked by the next nightly run." * (not scope.drills)
        return [nothing_yet("summary", "The target's rank", no_truth(scope) + later)]
    return [_summary(scope, groups), _within(groups), _spread(groups), *_against_paper(groups)]


def _summary(scope: DashboardFilters, groups: list[Group]) -> Panel:
    apart = (
        " Where a witness marked the target, the search may be why the case was solved, so those "
        "cases flatter it. The others lean the opposite way."
    )
    rows: list[list[Cell]] = [
        [
            group.name,
            median_figure(group.rank, "searches"),
            _mean(group.rank),
            _among(group.rank, 0, 10),
            _mean(1000 * group.rank / group.gallery),
        ]
        for group in groups
    ]
    paper = round(PAPER_MEAN, 1)
    rows.append(["Lee & Whalen: 70 searches, 90 questions", None, paper, "over 90%", paper])
    return Panel(
        "summary",
        "The target's rank",
        "In the first search of each viewing, among the people who could be searched at the time. "
        "Targets who were not ranked at all are under Outcomes." + apart * (not scope.drills),
        [
            Column("searches", "Searches"),
            Column("median", "Median rank", ",.1f"),
            Column("mean", "Mean rank", ",.1f"),
            Column("top_ten", "In the first ten", PERCENT),
            Column("per_thousand", "Mean rank per 1,000 people", ".1f"),
        ],
        rows,
        wide=True,
    )


def _within(groups: list[Group]) -> Panel:
    return Panel(
        "within",
        "Found within the first k",
        "The share of ranked targets whose rank was k or better. The paper's gallery had 1,000 "
        "photos, and its witnesses answered 90 questions.",
        [Column("k", "First k people", ",d"), *_columns(groups)],
        [[k, *(_among(group.rank, 0, k) for group in groups)] for k in FIRST],
        Lines(
            [group.key for group in groups],
            "Share of targets",
            references=[Reference("Paper: over 90% in the first ten", PAPER_TOP_TEN)],
        ),
    )


def _spread(groups: list[Group]) -> Panel:
    bands = {f"{low + 1}–{high}" if low else "1": (low, high) for low, high in pairwise(BANDS)}
    return Panel(
        "distribution",
        "Distribution of ranks",
        "The share of ranked targets in each band. People who tie share their middle rank.",
        [Column("rank", "Rank"), *_columns(groups)],
        [
            [name, *(_among(group.rank, *band) for group in groups)]
            for name, band in (bands | {f"Over {BANDS[-1]}": (BANDS[-1], np.inf)}).items()
        ],
        Bars([group.key for group in groups], "Share of targets"),
    )


def _against_paper(groups: list[Group]) -> list[Panel]:
    paired = {
        group.name: (group.own[both], group.paper[both], group.gallery[both])
        for group in groups
        if (both := ~np.isnan(group.own + group.paper)).any()
    }

    def panel(
        key: str,
        measure: str,
        style: str,
        about: str,
        score: Callable[[Floats, Floats], Floats],
        paper: Reference,
    ) -> Panel:
        summary = (lambda v: rate(int(v.sum()), len(v))) if style == PERCENT else _mean
        return Panel(
            key,
            f"Against Euclidean: {measure[0].lower()}{measure[1:]}",
            about,
            [
                Column("searches", "Searches"),
                Column("own", "Ranker in force", style),
                Column("paper", "Euclidean", style),
                Column("difference", "Paired difference", f"+{style}"),
            ],
            [
                [
                    name,
                    summary(score(own, size)),
                    summary(score(euclidean, size)),
                    mean_figure(score(own, size) - score(euclidean, size), "searches"),
                ]
                for name, (own, euclidean, size) in paired.items()
            ],
            Bars(["own", "paper"], measure, references=[paper]),
            empty="The next nightly run ranks these searches with the paper's ranker too.",
        )

    return [
        panel(
            "against-mean",
            "Mean rank per 1,000",
            ".1f",
            "The same answers and the same gallery, under the ranker in force at the time and "
            "under the paper's. Lower is better. Filter by ranker to judge one version.",
            lambda rank, size: 1000 * rank / size,
            Reference(f"Paper: {PAPER_MEAN:.1f}", PAPER_MEAN),
        ),
        panel(
            "against-top-ten",
            "In the first ten",
            PERCENT,
            "The same searches again. Higher is better. Adaptive questions were chosen for the "
            "ranker in force, which helps it a little.",
            lambda rank, size: (rank <= 10).astype(np.float64),
            Reference("Paper: over 90%", PAPER_TOP_TEN),
        ),
    ]


def _columns(groups: list[Group]) -> list[Column]:
    return [Column(group.key, group.name, PERCENT) for group in groups]


def _among(ranks: Floats, above: float, up_to: float) -> Figure:
    return rate(int(np.count_nonzero((ranks > above) & (ranks <= up_to))), len(ranks))


def _mean(values: Floats) -> Figure:
    return mean_figure(values, "searches", least=0)
