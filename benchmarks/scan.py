"""Time `Gallery.search` against faiss on one thread: python -m benchmarks.scan [--json] [--sql]"""

import argparse
import json
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import faiss
import numpy as np
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from benchmarks.scan_gallery import FILTERS, ROSTER, SAID, SimulatedDepartment
from benchmarks.scan_sql import sql_seconds
from retrieval.core.gallery import Gallery, warm_up
from retrieval.core.records import Filters

TOP = 120
ROUNDS = 61
# faiss's 8-bit index is ten times slower unless the dimension is a multiple of this.
FAISS_WIDTH = 16


def seconds(job: Callable[[], object]) -> float:
    """This thread's own time, so that other work on the machine counts against no one."""
    start = time.thread_time()
    job()
    return time.thread_time() - start


def median_times(
    department: SimulatedDepartment, gallery: Gallery, rng: np.random.Generator
) -> dict:
    """Seconds for each job. They take turns, so that none finds its data left in the cache."""
    values = department.codings.values
    count, features = values.shape
    padding = -features % FAISS_WIDTH
    flat = faiss.IndexFlatL2(features)
    flat.add(values.astype(np.float32))
    small = faiss.IndexScalarQuantizer(features + padding, faiss.ScalarQuantizer.QT_8bit_direct)
    small.add(np.pad(values, ((0, 0), (0, padding))).astype(np.float32))
    words = values.ravel()[: values.size // 8 * 8].copy().view(np.uint64)
    unpadded = faiss.IndexScalarQuantizer(features, faiss.ScalarQuantizer.QT_8bit_direct)
    unpadded.add(values.astype(np.float32))

    coded, uncoded = department.load(department.model, ROSTER), department.load_uncoded()

    times = defaultdict(list)
    for _ in range(ROUNDS):
        full, half, short = (department.query(n, rng) for n in (features, features // 2, 22))
        vector = full.answers[None].astype(np.float32)
        padded = np.pad(half.answers[None], ((0, 0), (0, padding))).astype(np.float32)
        jobs: dict[str, Callable[[], object]] = {
            "faiss_flat": partial(flat.search, vector, TOP),
            "search": partial(gallery.search, full, TOP),
            "faiss_8bit": partial(small.search, padded, TOP),
            "search_half_answered": partial(gallery.search, half, TOP),
            "plain_read": words.max,
            "next_question": partial(gallery.outlook, short),
            "faiss_8bit_unpadded": partial(unpadded.search, vector, TOP),
            "search_22_answered": partial(gallery.search, department.query(22, rng), TOP),
            "search_uncoded": partial(uncoded.search, replace(full, said=SAID), TOP),
            "search_with_roster": partial(coded.search, replace(full, said=SAID), TOP),
            "coverage": partial(gallery.coverage, Filters()),
            "coverage_filtered": partial(gallery.coverage, FILTERS),
            "search_uncoded_22_answered": partial(uncoded.search, replace(short, said=SAID), TOP),
            "search_with_roster_22_answered": partial(coded.search, replace(short, said=SAID), TOP),
            "put_one": partial(gallery.put, *department.chunk(int(rng.integers(count)), 1)),
        }
        for name, job in jobs.items():
            times[name].append(seconds(job))
    return {name: float(np.median(each)) for name, each in times.items()}


def measure(photos: int, *, sql: bool) -> dict[str, float]:
    rng = np.random.default_rng(0)
    department = SimulatedDepartment.simulated(photos, rng)
    warm_up()
    load = seconds(partial(department.load, department.model))
    tracemalloc.start()
    gallery = department.load(department.model)
    held, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    times = median_times(department, gallery, rng)
    figures = {
        "vs_faiss_flat": times["faiss_flat"] / times["search"],
        "vs_faiss_8bit_half_answered": times["faiss_8bit"] / times["search_half_answered"],
        "vs_plain_read": times["plain_read"] / times["search"],
        "uncoded_vs_coded": times["search_uncoded"] / times["search_with_roster"],
        "uncoded_vs_coded_without_roster": times["search_uncoded"] / times["search"],
        "uncoded_vs_coded_22_answered": (
            times["search_uncoded_22_answered"] / times["search_with_roster_22_answered"]
        ),
        "next_question_in_scans": times["next_question"] / times["search"],
        "load_s": load,
        "held_mb": held / 1e6,
        "peak_while_loading_mb": peak / 1e6,
    }
    if sql:
        queries = [department.query(department.model.features, rng) for _ in range(3)]
        times["sql"] = sql_seconds(department, gallery, queries, TOP)
        figures["vs_sql"] = times["sql"] / times["search"]
    figures |= {f"{name}_ms": 1000 * value for name, value in times.items()}
    return {name: round(value, 3) for name, value in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--sql", action="store_true", help="also time the search in PostgreSQL")
    parser.add_argument("--photos", type=int, default=1_000_000)
    options = parser.parse_args()
    with threadpool_limits(1):
        figures = measure(options.photos, sql=options.sql)
    if options.json:
        print(json.dumps(figures))
    else:
        print("\n".join(f"{name:36}{value:10.2f}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
