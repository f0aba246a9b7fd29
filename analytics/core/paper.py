"""Lee & Whalen's Tables 1 and 2 beside the simulator's, and the curves that the paper describes.

The simulator was calibrated to these tables, so agreeing with them does not reproduce the paper.
"""

from pathlib import Path

import numpy as np

from analytics.core.paper_curves import PHOTOS, curves
from analytics.core.paper_plots import draw
from analytics.core.selection import DEFAULT_K, score_methods
from analytics.core.simulator import simulate
from analytics.core.study import Study

TABLE_2_METHODS = {
    "random_mean": "Baseline",
    "model": "Model",
    "hill_climb": "Hill",
    "hybrid": "Hybrid",
    "random_best": "Random",
}
# Experiments 1 to 4. The climbers and the best random set were fitted on the first three.
PAPER_SEARCHES = (25, 25, 10, 10)
PAPER_TABLE_1 = (24.3, 6.5, 3.8, 7.2)
PAPER_TABLE_2 = (
    (225.0, 53.6, 21.2, 21.2, 86.4),
    (172.7, 7.0, 7.5, 7.5, 52.6),
    (152.9, 22.0, 10.8, 10.8, 54.4),
    (311.0, 70.0, 139.0, 139.0, 225.8),
)
_FITTED_ON = sum(PAPER_SEARCHES[:3])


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
            *_paper_rows([(rank,) for rank in PAPER_TABLE_1], pooled_note=("over 90%",)),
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
        *_paper_rows(list(PAPER_TABLE_2)),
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


def _paper_rows(table: list[tuple[float, ...]], pooled_note: tuple[str, ...] = ()) -> list[str]:
    rows = [
        _row(f"Paper, Experiment {number}", searches, *ranks)
        for number, (searches, ranks) in enumerate(zip(PAPER_SEARCHES, table, strict=True), 1)
    ]
    pooled = np.average(table, axis=0, weights=PAPER_SEARCHES)
    return [*rows, _row("Paper, all searches", sum(PAPER_SEARCHES), *pooled, *pooled_note)]


def _row(title: str, *cells: float | str) -> str:
    return f"{title:<44}" + "".join(
        f"{cell:>9.1f}" if isinstance(cell, float) else f"{cell:>9}" for cell in cells
    )
