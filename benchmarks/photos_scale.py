"""What predictions cost in a large gallery: to fit, to search, and for the worker to record.

    python -m benchmarks.photos_scale [--photos N] [--department N] [--json]

The embeddings are random projections of simulated faces, so the figures say nothing of quality.
"""

import argparse
import json
import time
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analytics.core.fitting import fit
from analytics.core.rows import take
from analytics.core.simulator import simulate
from benchmarks.harness import installation, medians
from benchmarks.scan_gallery import CHUNK, SimulatedDepartment
from photo_model.core.regression import MOST_PHOTOS, fit_regression
from retrieval.core.gallery import Gallery, warm_up
from retrieval.core.model import Model

LENGTH = 1536


def embeddings_of(faces: NDArray[np.float32]) -> NDArray[np.float16]:
    rng = np.random.default_rng(0)
    mixing = rng.standard_normal((faces.shape[1], LENGTH), dtype=np.float32)
    blurred = faces + 0.5 * rng.standard_normal(faces.shape, dtype=np.float32)
    noise = rng.standard_normal((len(faces), LENGTH), dtype=np.float32)
    return (blurred @ mixing + noise).astype(np.float16)


def in_memory(count: int) -> dict[str, float]:
    """A quarter of the photos is coded. Times are the processor's."""
    rng = np.random.default_rng(0)
    department = SimulatedDepartment.simulated(count, rng)
    taught = min(count, MOST_PHOTOS)
    embeddings = embeddings_of(department.faces[:taught])
    started = time.process_time()
    regression = fit_regression(embeddings, take(department.codings, slice(taught))).regression
    fitted = time.process_time()
    codes = regression.predict(embeddings)
    figures = {
        "fit_s": fitted - started,
        "predicted_a_second": taught / (time.process_time() - fitted),
    }

    small = simulate(photos=2000, seed=1, test=1)
    sight = regression.predict(embeddings_of(small.faces))
    model = fit(replace(small.study.evidence(), predicted=sight))

    def load(model: Model, coded_share: float) -> Gallery:
        gallery = Gallery(model)
        for start in range(0, count, CHUNK):
            photos, codings = department.chunk(start, CHUNK)
            codings = take(codings, rng.random(len(codings.photo)) < coded_share)
            gallery.put(photos, codings, np.resize(codes, (len(photos.key), model.features)))
        return gallery

    warm_up()
    galleries = {}
    for name, each, share in (("plain", department.model, 1), ("sighted", model, 0.25)):
        started = time.process_time()
        galleries[name] = load(each, share)
        figures[f"load_{name}_s"] = time.process_time() - started
    for answers in (90, 22):
        query = department.query(answers, rng)
        took = medians({k: partial(g.search, query, 120) for k, g in galleries.items()}, rounds=61)
        figures |= {f"search_{answers}_{name}_ms": 1000 * s for name, s in took.items()}
    return figures


def through_the_ledger(count: int) -> dict[str, float]:
    """The worker's own costs, with the image models left out."""
    from django.db import connection  # noqa: PLC0415

    from mugshots.predictions.queries import codes_of  # noqa: PLC0415
    from retrieval import matrix_rows  # noqa: PLC0415
    from tests.support.photo_departments import PhotoDepartment  # noqa: PLC0415

    photo_dept = PhotoDepartment()
    for start in range(0, count, 2000):
        photo_dept.enrol(min(2000, count - start), coded=start < count / 4)
    connection.cursor().execute("ANALYZE")
    started = time.perf_counter()
    while not photo_dept.work().finished:
        pass
    figures = {"worker_photos_a_second": count / (time.perf_counter() - started)}
    photo_dept.work()
    department = photo_dept.department

    def rows() -> list[Any]:
        return [photos.key for photos, _ in matrix_rows.changed_since(department, 0, width=90)]

    keys = np.concatenate(rows())
    took = medians(
        {
            "idle_turn": photo_dept.work,
            "read_matrix_rows": rows,
            "read_predictions": partial(codes_of, department, keys, width=90),
        }
    )
    return figures | {f"{name}_ms": 1000 * seconds for name, seconds in took.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=1_000_000, help="in memory")
    parser.add_argument("--department", type=int, default=8_000, help="photos in the database")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    figures = in_memory(options.photos)
    with installation():
        figures |= through_the_ledger(options.department)
    figures = {name: round(value, 2) for name, value in figures.items()}
    lines = (f"{name:28}{value:12.2f}" for name, value in figures.items())
    print(json.dumps(figures) if options.json else "\n".join(lines))


if __name__ == "__main__":
    main()
