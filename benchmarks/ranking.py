"""How much the learned ranker gains: python -m benchmarks.ranking [STUDY_DIR]

With no folder, it averages several simulated studies.
"""

import argparse
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study
from analytics.core.studies.study import Study
from studies.core.evaluation import evaluate

SEEDS = range(1, 7)
PHOTOS = 1000
RECODED_ONE_IN = 8


def cases(study: Study, recoded: Study | None) -> dict[str, tuple[float, float]]:
    """Mean ranks by case: the Euclidean ranker's with every answer, and ours."""
    features = len(study.scales)
    questions = max(features // 4, min(7, features))
    results = {"all training searches": evaluate(study, questions=questions)}
    results |= {f"--train {count}": evaluate(study, train=count) for count in (0, 10, 30, 100)}
    if recoded:
        results[f"--train 0, 1 in {RECODED_ONE_IN} coded twice"] = evaluate(recoded, train=0)
    table = {
        name: (each["rankers"]["euclidean"]["mean_rank"], each["rankers"]["learned"]["mean_rank"])
        for name, each in results.items()
    }
    interview = results["all training searches"]["interview"]["mean_rank"]
    return table | {f"--questions {questions}": (table["all training searches"][0], interview)}


def with_second_codings(folder: Path) -> Study | None:
    """The study with every eighth row of its second-codings.csv appended to its codings."""
    source = folder / "second-codings.csv"
    if not source.exists():
        return None
    rows = source.read_text(encoding="utf-8").splitlines()[1::RECODED_ONE_IN]
    with tempfile.TemporaryDirectory() as copy:
        for name in ("features.csv", "searches.csv"):
            shutil.copy(folder / name, copy)
        first = (folder / "codings.csv").read_text(encoding="utf-8").splitlines()
        Path(copy, "codings.csv").write_text("\n".join(first + rows), encoding="utf-8")
        return read_study(Path(copy))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, metavar="STUDY_DIR")
    folder = parser.parse_args().folder
    if folder:
        tables = [cases(read_study(folder), with_second_codings(folder))]
    else:
        print(f"Simulated: {len(SEEDS)} studies of {PHOTOS} photos\n")
        tables = [
            cases(
                simulate(photos=PHOTOS, seed=seed).study,
                simulate(photos=PHOTOS, seed=seed, second_codings=1 / RECODED_ONE_IN).study,
            )
            for seed in SEEDS
        ]
    ranks = defaultdict(list)
    for table in tables:
        for name, pair in table.items():
            ranks[name].append(pair)
    print(f"{'Mean rank':32}{'Euclidean':>10}{'Learned':>10}{'Factor':>8}{'Range':>14}")
    for name, pairs in ranks.items():
        before, after = np.transpose(pairs)
        factors = before / after
        print(
            f"{name:32}{before.mean():10.2f}{after.mean():10.2f}{factors.mean():8.2f}"
            f"{factors.min():8.2f}–{factors.max():.2f}"
        )


if __name__ == "__main__":
    main()
