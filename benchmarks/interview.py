"""How long the interview is, and what it finds: python -m benchmarks.interview [STUDY_DIR]

With no folder, it interviews the witnesses of simulated studies. The factor is the mean rank of
the paper's ranker, with every answer, over the mean rank at the offer to stop.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from analytics.core.fitting import refit
from analytics.core.fitting.holdout import gallery_of, query_of
from analytics.core.roster_fit import fit_roster
from analytics.core.selection import DEFAULT_K, select_by_model
from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study
from analytics.core.studies.study import Study
from retrieval.core.model import Model
from studies.core.evaluation import ranks_of
from studies.core.interviews import interview, plan_for

# What "late 20s, heavy set, short dark hair, goatee" would confirm beside the opening facts.
TYPICAL_STATEMENT = ("hair_length", "hair_shade", "beard")
COLUMNS = ("Median", "Most", "After opening", "Mean rank", "Factor", "Progress error", "ms each")


def measure(study: Study, train: int | None, stated: tuple[str, ...]) -> list[float]:
    """One figure for each of COLUMNS. Progress errs by the questions promised less those put."""
    evidence, test, paper = study.evidence(train), study.test, Model.euclidean(len(study.scales))
    records = study.photos, study.codings
    baseline = ranks_of(gallery_of(paper, *records), study, test).mean()
    model = refit(evidence, in_force=paper).model
    gallery = gallery_of(model, *records, roster=fit_roster(evidence))
    plan = plan_for(study.scales, select_by_model(evidence, DEFAULT_K))
    started = time.process_time()
    heard = [
        interview(gallery, replace(plan, seed=row), query_of(test, row), "auto", stated)
        for row in range(len(test))
    ]
    seconds = time.process_time() - started
    targets = study.photos.person[test.target]
    ranks = [gallery.rank_of(each.query, who) for each, who in zip(heard, targets, strict=True)]
    counts, put = np.array([(each.questions, len(each.promised)) for each in heard]).T
    errors = [
        abs(left - (len(each.promised) - done))
        for each in heard
        for done, left in enumerate(each.promised)
    ]
    rank = np.array(ranks, dtype=np.float64).mean()
    lengths = np.median(counts), counts.max(), np.median(put)
    return [*lengths, rank, baseline / rank, np.mean(errors), 1000 * seconds / (put + 1).sum()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, metavar="STUDY_DIR")
    parser.add_argument("--photos", type=int, default=1000)
    parser.add_argument("--searches", type=int, default=1000)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(1, 7))
    parser.add_argument("--train", type=int, help="training searches; 0 is a new department")
    parser.add_argument("--statement", action="store_true", help="begin from a typical statement")
    given = parser.parse_args()
    stated = TYPICAL_STATEMENT if given.statement else ()
    print(f"{'':14}" + "".join(f"{column:>16}" for column in COLUMNS))
    for seed in [0] if given.folder else given.seeds:
        if given.folder:
            name, study = given.folder.name, read_study(given.folder)
        else:
            name = f"simulated {seed}"
            study = simulate(photos=given.photos, seed=seed, test=given.searches).study
        figures = measure(study, given.train, stated)
        print(f"{name:14}" + "".join(f"{figure:16.2f}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
