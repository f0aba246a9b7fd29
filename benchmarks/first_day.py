"""From an empty installation to a first ranked search, and to every photo read by the model.

    python -m benchmarks.first_day [--rows 2000] [--photos 150] [--bookings 120000] [--json]

It times a sample, and scales each rate up in a straight line to `--bookings`, with a photo each.
Times are those of the processor, Mugbook's and the database's together, so they stand for one
core. Starting the installation is timed by the clock. The model's download is left out. Linux only.
"""

# Models can be imported only once the installation is up.
# ruff: noqa: PLC0415
import argparse
import json
import os
import time
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.db import connection
from huggingface_hub import constants

from benchmarks.embedding import drawn
from benchmarks.harness import installation
from benchmarks.importing import write_roster


def seconds(work: Callable[[], object]) -> float:
    def used() -> float:
        connection.ensure_connection()
        backend = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
        return time.process_time() + int(backend.read_text().split()[0]) / 1e9

    before = used()
    work()
    return used() - before


def measure(rows: int, photos: int) -> dict[str, float]:
    from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
    from mugshots.importing.rosters import Options
    from mugshots.operations.imports.jobs import import_now
    from mugshots.predictions.models import Embedding
    from photo_model import encoder, model_files
    from photo_model.work import work_for
    from tests.support.drivers import DepartmentDriver

    roster, folder = settings.HOME / "roster.csv", settings.HOME / "sample"
    write_roster(roster, rows)
    folder.mkdir()
    for number, file in enumerate(drawn(folder, photos)):
        file.rename(folder / f"{number:08}.jpg")
    settings.PHOTO_THREADS, constants.HF_ASSETS_CACHE = 1, str(settings.HOME / "assets")
    model_files.find(model_files.DEFAULT_MODEL)
    dept = DepartmentDriver(scales=DEFAULT_CATALOGUE)

    def load(table: Path | None, photos: Path | None) -> None:
        import_now(dept.system, kind="roster", table=table, photos=photos, options=Options())

    def search() -> None:
        assert dept.start_session().view({"age": 2}).on_page

    def read() -> None:
        while not work_for(dept.department, encoder.configured(), seconds=60).finished:
            pass

    figures = {
        "rows_a_second": rows / seconds(lambda: load(roster, None)),
        "photos_imported_a_second": photos / seconds(lambda: load(None, folder)),
        "first_search_s": seconds(search),
    }
    dept.set_policy(photo_model=True)
    first = seconds(read)
    # The second time, the model is loaded and the phrases' vectors are kept.
    Embedding.objects.all().delete()
    dept.set_policy(page_size=dept.department.page_size + 1)
    again = seconds(read)
    return figures | {"model_and_phrases_s": first - again, "photos_read_a_second": photos / again}


def scaled(found: dict[str, float], bookings: int) -> dict[str, float]:
    roster = found["start_s"] + bookings / found["rows_a_second"] + found["first_search_s"]
    imported = roster + bookings / found["photos_imported_a_second"]
    reading = found["model_and_phrases_s"] + bookings / found["photos_read_a_second"]
    return {
        "scaled_roster_and_a_search_min": roster / 60,
        "scaled_search_of_all_photos_min": imported / 60,
        "scaled_all_photos_read_min": (imported + reading) / 60,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("rows", 2000), ("photos", 150), ("bookings", 120_000)):
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--json", action="store_true")
    options, started = parser.parse_args(), time.perf_counter()
    os.environ.pop("MUGBOOK_PHOTO_MODEL", None)
    with installation():
        figures = {"start_s": time.perf_counter() - started}
        figures |= measure(options.rows, options.photos)
    figures |= scaled(figures, options.bookings)
    figures = {name: round(value, 1) for name, value in figures.items()}
    lines = (f"{name:34}{value:10.1f}" for name, value in figures.items())
    print(json.dumps(figures) if options.json else "\n".join(lines))


if __name__ == "__main__":
    main()
