"""Lee & Whalen's Tables 1 and 2 beside the simulator's, and the curves that the paper describes.

The simulator was calibrated to these tables, so agreeing with them does not reproduce the paper.
"""

from collections.abc import Sequence
from pathlib import Path

from analytics.core.published_ranks import (
    PAPER_MEAN,
    PAPER_MEANS_BY_METHOD,
    SEARCHES,
    TABLE_1,
    TABLE_2,
    TABLE_2_METHODS,
)
from analytics.core.selection import DEFAULT_K, score_methods
from analytics.core.simulator import simulate
from analytics.core.studies.study import Study
from studies.core.paper.curves import PHOTOS, curves
from studies.core.paper.plots import draw

_FITTED_ON = sum(SEARCHES[:3])


def compare_with_paper(*, seed: int, out: Path) -> str:
    """The two tables as text. Writes four PNG plots into the folder `out`."""
    study = simulate(photos=PHOTOS, seed=seed).study
    out.mkdir(parents=True, exist_ok=True)
    plots = [draw(curve, out) for curve in curves(study, seed)]
    return "\n\n".join(
        [
            f"Mean rank of the target among {PHOTOS:,} photos. Simulated rows use seed {seed}.\n"
            "The simulator was calibrated to the paper: agreement here does not reproduce it.",
            _table_1(study),
            _table_2(study),
            "Plots, all simulated:\n" + "\n".join(f"  {plot}" for plot in plots),
        ]
    )


def _table_1(study: Study) -> str:
    features = len(study.scales)
    score = score_methods(study.evidence(0), study.test, features)["model"]
    return "\n".join(
        [
            f"Table 1. All {features} features",
            _row("", "Searches", "Rank", "Top ten"),
            *_paper_rows([(rank,) for rank in TABLE_1], pooled=(PAPER_MEAN, "over 90%")),
            _row("Simulated", len(study.test), score["mean_rank"], f"{score['top10']:.1%}"),
        ]
    )


def _table_2(study: Study) -> str:
    trials = [
        (f"fitted and scored on the same {_FITTED_ON}", _FITTED_ON, study.train[:_FITTED_ON]),
        (f"fitted on {_FITTED_ON}, held out", _FITTED_ON, study.test),
        (f"fitted on {len(study.train)}, held out", len(study.train), study.test),
    ]
    lines = [
        f"Table 2. The best {DEFAULT_K} features by each method",
        _row("", "Searches", *TABLE_2_METHODS.values()),
        *_paper_rows(TABLE_2, pooled=PAPER_MEANS_BY_METHOD),
    ]
    for title, train, test in trials:
        scores = score_methods(study.evidence(train), test, DEFAULT_K)
        lines.append(
            _row(
                f"Simulated, {title}", len(test), *(scores[m]["mean_rank"] for m in TABLE_2_METHODS)
            )
        )
    lines.append("In the paper, only Experiment 4 is held out from Hill, Hybrid and Random.")
    return "\n".join(lines)


def _paper_rows(table: Sequence[Sequence[float]], *, pooled: Sequence[float | str]) -> list[str]:
    rows = [
        _row(f"Paper, Experiment {number}", searches, *ranks)
        for number, (searches, ranks) in enumerate(zip(SEARCHES, table, strict=True), 1)
    ]
    return [*rows, _row("Paper, all searches", sum(SEARCHES), *pooled)]


def _row(title: str, *cells: float | str) -> str:
    return f"{title:<44}" + "".join(
        f"{cell:>9.1f}" if isinstance(cell, float) else f"{cell:>9}" for cell in cells
    )
