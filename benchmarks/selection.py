"""Speed of feature selection and the measures, on simulated studies.

    OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python -m benchmarks.selection

Prints JSON. Times are CPU seconds, and ratios compare timings within this one run.
"""

import json
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import stats

from analytics.core.coded_gallery import CodedGallery
from analytics.core.evidence import Evidence
from analytics.core.measures import measure
from analytics.core.selection import DEFAULT_K, choose_set, score_methods, select_by_model
from analytics.core.selection.ranks import SubsetRanker
from analytics.core.selection.search import RivalPairs
from analytics.core.simulator import simulate
from mugshots.core.scale import BLANK


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def naive_mean_rank(evidence: Evidence, features: list[int]) -> float:
    """One search at a time, for a gallery with one coding per photo."""
    values = evidence.codings.values[:, features]
    coded = np.where(values == BLANK, np.nan, values)
    ranks = []
    for target, answers in zip(evidence.searches.target, evidence.searches.answers, strict=True):
        said = answers[features]
        cost = (coded - said)[:, said != BLANK] ** 2
        cost = np.where(np.isnan(cost), np.nanmean(cost, axis=0), cost)
        ranks.append(stats.rankdata(cost.sum(axis=1))[target])
    return float(np.mean(ranks))


def comparison() -> dict[str, float]:
    """The five methods on 1,000 photos, and one hill-climbing step against a naive one."""
    study = simulate(photos=1000, seed=0).study
    evidence = study.evidence()
    kept = list(select_by_model(evidence, DEFAULT_K - 1))
    duels = RivalPairs.of(SubsetRanker(CodedGallery.of(evidence)), evidence.searches)
    step = seconds(lambda: duels.losses_with_each(duels.margin[:, kept].sum(axis=1)))
    naive = seconds(
        lambda: [naive_mean_rank(evidence, [*kept, f]) for f in range(len(study.scales))]
    )
    return {
        "five_methods_seconds": seconds(lambda: score_methods(evidence, study.test, DEFAULT_K)),
        "climbing_step_vs_naive": naive / step,
    }


def nightly() -> dict[str, float]:
    """100,000 photos and 5,000 searches, asked everything and then asked as live witnesses are."""
    full = simulate(photos=100_000, seed=0, train=5000, test=0, second_codings=1 / 8)
    evidence, features = full.study.evidence(), len(full.study.scales)
    in_force = select_by_model(full.study.evidence(0), DEFAULT_K)
    asked = np.random.default_rng(0).random(evidence.searches.asked.shape) < 15 / features
    asked[:, in_force] = True
    searches = replace(
        evidence.searches, answers=evidence.searches.answers * asked, asked=asked, asked_blind=asked
    )
    sets = {"selected": in_force, "all": tuple(range(features))}
    result = {}
    for name, given in (("full", evidence), ("sparse", replace(evidence, searches=searches))):
        result[f"measure_{name}_seconds"] = seconds(partial(measure, given, sets=sets))
        result[f"choose_set_{name}_seconds"] = seconds(
            partial(choose_set, given, k=DEFAULT_K, in_force=in_force)
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return result | {"peak_megabytes": peak / (2**20 if sys.platform == "darwin" else 2**10)}


if __name__ == "__main__":
    print(json.dumps({name: round(x, 1) for name, x in (comparison() | nightly()).items()}))
