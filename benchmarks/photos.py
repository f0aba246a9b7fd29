"""How much predictions from photos improve the ranks, and how fast photos are embedded.

    python -m benchmarks.photos [STUDY_DIR] [--models NAMES] [--json]

With no folder it draws portraits for a simulated study of 90 features.
"""

import argparse
import json
import time
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.core.rows import first_and_last, take
from analytics.core.simulator import simulate
from analytics.core.studies.folder import read_study
from analytics.core.studies.study import Study
from demo.portraits import draw_portrait
from photo_model.core.active_learning import most_instructive
from photo_model.core.regression import predict_gallery
from photo_model.encoder import Encoder
from photo_model.model_files import DEFAULT_MODEL
from studies.core.evaluation import evaluate

DRAWS = 5
DRAWN_PHOTOS = 1000


def drawn() -> tuple[Study, list[BytesIO]]:
    simulation = simulate(photos=DRAWN_PHOTOS, seed=1)
    keys, files = [scale.key for scale in simulation.study.scales], []
    for row, face in enumerate(simulation.faces.tolist()):
        files.append(file := BytesIO())
        look, female = dict(zip(keys, face, strict=True)), bool(simulation.female[row])
        draw_portrait(look, female=female, seed=row).save(file, "JPEG", quality=94)
    return simulation.study, files


def quality(study: Study, vectors: NDArray[np.float16]) -> dict[str, Any]:
    embeddings, count = dict(enumerate(vectors)), len(vectors)
    whole = evaluate(study, embeddings=embeddings)
    baseline = whole["rankers"]["euclidean"]["mean_rank"]

    def scores(results: list[dict[str, Any]]) -> dict[str, Any]:
        ranks = [each["rankers"]["learned_with_photos"]["mean_rank"] for each in results]
        found = {
            "mean_rank": np.mean(ranks),
            "factor": baseline / np.mean(ranks),
            "least_factor": baseline / max(ranks),
            "most_factor": baseline / min(ranks),
        }
        for kind in ("coded_targets", "uncoded_targets"):
            if results[0]["photo_model"][kind]:
                found[kind] = np.mean([each["photo_model"][kind]["mean_rank"] for each in results])
        return {name: round(float(value), 2) for name, value in found.items()}

    def coded_only(rows: NDArray | list[int], train: int | None = None) -> dict[str, Any]:
        codings = take(study.codings, np.isin(study.codings.photo, rows))
        return evaluate(replace(study, codings=codings), train=train, embeddings=embeddings)

    draws = [np.random.default_rng(seed).permutation(count) for seed in range(100, 100 + DRAWS)]
    lessons = most_instructive(vectors[:0], vectors, count // 4)
    predicted, fit = predict_gallery(study.evidence(), embeddings)
    first = take(study.codings, first_and_last(study.codings)[0])
    own, others = predicted[first.photo], np.roll(first.values, 1, axis=0)
    return {
        "euclidean": round(baseline, 2),
        "learned": round(whole["rankers"]["learned"]["mean_rank"], 2),
        "features_seen": int(np.count_nonzero(fit.agreement.earned)),
        "all_coded": scores([whole]),
        "quarter": scores([coded_only(rows[: count // 4]) for rows in draws]),
        "quarter_no_searches": scores([coded_only(rows[: count // 4], 0) for rows in draws]),
        "quarter_lessons": scores([coded_only(lessons)]),
        "eighth": scores([coded_only(rows[: count // 8]) for rows in draws]),
        "eighth_lessons": scores([coded_only(lessons[: count // 8])]),
        "own_codings_flagged": fit.regression.far_from(own, first.values).mean().round(3),
        "swapped_codings_flagged": fit.regression.far_from(own, others).mean().round(3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--models", default=DEFAULT_MODEL)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    files: list[Any]
    if options.folder:
        study = read_study(options.folder)
        files = [study.photo_files[name] for name in study.photo_names]
    else:
        study, files = drawn()
    encoder = Encoder(options.models, threads=1)
    # Processor time, so that other work on the machine does not count.
    started = time.process_time()
    vectors = np.array([encoder.embed(file) for file in files])
    rate = round(len(files) / (time.process_time() - started), 1)
    figures = {"photos_a_second": rate} | quality(study, vectors)
    lines = (f"{name:26}{value}" for name, value in figures.items())
    print(json.dumps(figures) if options.json else "\n".join(lines))


if __name__ == "__main__":
    main()
