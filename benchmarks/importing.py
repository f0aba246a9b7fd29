"""Importing, against a bare COPY; a witness's step meanwhile; and photos.

python -m benchmarks.importing [--rows 100000] [--photos 200]
"""

# Models can be imported only once the installation is up.
# ruff: noqa: PLC0415
import argparse
import csv
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.harness import installation

SYLLABLES = ("ka", "lo", "mi", "ren", "to", "sa", "dor", "el", "fi", "gu", "han", "ber")
HEADERS = "BOOKING #,SID,NAME,DOB,BOOKING DATE,SEX,HGT,WGT,HAIR,CHARGE"


def write_roster(path: Path, rows: int) -> None:
    """Invented people, as a US jail reports them. One row in four is of someone booked before."""
    rng = random.Random(0)
    with path.open("w", newline="") as file:
        out = csv.writer(file)
        out.writerow(HEADERS.split(","))
        for row in range(rows):
            person = rng.randrange(row) // 4 * 4 + 1 if row and row % 4 == 0 else row
            own = random.Random(person)
            name = ", ".join("".join(own.choices(SYLLABLES, k=k)).upper() for k in (4, 2))
            born = date(1950, 1, 1) + timedelta(days=own.randrange(18_000))
            booked = date(2018, 1, 1) + timedelta(days=rng.randrange(2500))
            build = [f"5{own.randrange(12):02}", rng.randrange(120, 260), "BRO"]
            out.writerow(
                [
                    f"{row:08}",
                    f"S{person}",
                    name,
                    f"{born:%m/%d/%Y}",
                    f"{booked:%m/%d/%Y} 14:05",
                    "M",
                    *build,
                    "THEFT",
                ]
            )


def command(*arguments: object) -> subprocess.Popen[bytes]:
    line = [sys.executable, "manage.py", "import_roster", *map(str, arguments)]
    return subprocess.Popen(line, stdout=subprocess.DEVNULL)


def timed(*arguments: object) -> tuple[float, float, float]:
    """Seconds, seconds of CPU and peak megabytes of the real command, start-up included."""
    started = time.perf_counter()
    running, kilobytes = command(*arguments), 0
    while not (ended := os.wait4(running.pid, os.WNOHANG))[0]:
        # The peak that wait4 reports would include this process's own, inherited at the fork.
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{running.pid}/status").read_text())
        kilobytes = int(peak[1]) if peak else kilobytes
        time.sleep(0.05)
    _, status, usage = ended
    assert status == 0
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, kilobytes / 1024


def bare_copy(chain: Any) -> tuple[float, int]:
    """The same events, ready made, into empty tables with the ledger's own indexes."""
    from django.db import connection, transaction

    seconds = 0.0
    with transaction.atomic(), connection.cursor() as cursor:
        for table, rows in (
            ("ledger_event", "SELECT * FROM ledger_event"),
            (
                "ledger_payload",
                "SELECT p.* FROM ledger_payload p JOIN ledger_event ON id = event_id",
            ),
        ):
            cursor.execute(f"{rows} WHERE chain = %s", [chain])
            ready = cursor.fetchall()
            cursor.execute(f"CREATE TEMPORARY TABLE bare (LIKE {table} INCLUDING ALL)")
            started = time.perf_counter()
            with cursor.copy("COPY bare FROM STDIN") as copy:
                for row in ready:
                    copy.write_row(row)
            seconds += time.perf_counter() - started
            cursor.execute("DROP TABLE bare")
    return seconds, len(ready)


def witness_steps(dept: Any) -> Iterator[float]:
    """Seconds to record an answer and choose the next question."""
    from witnesses.operations import descriptions

    viewer = dept.start_session().begin()
    while True:
        started = time.perf_counter()
        descriptions.give_answers(viewer.act, answers={"nose": 1 + int(started * 1000) % 5})
        assert viewer.step
        yield time.perf_counter() - started


def rosters(home: Path, rows: int) -> None:
    from tests.support.drivers import DepartmentDriver

    small, large, dept = home / "small.csv", home / "large.csv", DepartmentDriver()
    write_roster(small, rows // 10)
    write_roster(large, rows)
    tenth = timed(small, "--department", DepartmentDriver().slug)
    whole = timed(large, "--department", dept.slug)
    copy, events = bare_copy(dept.department.id)
    print(f"{rows:,} rows: {whole[0]:.1f} s. COPY of its {events:,} events: {copy:.1f} s")
    print(
        f"  {whole[0] / copy:.1f} times the COPY; {whole[2]:.0f} MB, and {tenth[2]:.0f} for a tenth"
    )
    print(f"  the same file again: {timed(large, '--department', dept.slug)[0]:.1f} s")

    dept = DepartmentDriver()
    dept.fill(20)
    steps = witness_steps(dept)
    idle, busy = [next(steps) for _ in range(20)], []
    running, before = command(small, "--department", dept.slug), dept.position
    while running.poll() is None:
        if dept.position > before + 100:
            busy.append(next(steps))
        time.sleep(0.03)
    print(
        f"  a witness's step: {median(idle):.2f} s alone; during an import, median"
        f" {median(busy):.2f}, 95th percentile {quantiles(busy, n=20)[-1]:.2f} (n = {len(busy)})"
    )


def photos(home: Path, count: int) -> None:
    from tests.support.drivers import DepartmentDriver

    folder, roster, dept = home / "folder", home / "photos.csv", DepartmentDriver()
    folder.mkdir()
    write_roster(roster, count)
    for number in range(count):
        pixels = np.random.default_rng(number).integers(0, 255, (100, 75, 3), dtype=np.uint8)
        Image.fromarray(pixels).resize((1200, 1600)).save(folder / f"{number:08}.jpg")
    start_up = timed(roster, "--department", dept.slug)
    whole = timed("--photos", folder, "--department", dept.slug)
    seconds, cpu = whole[0] - start_up[0], whole[1] - start_up[1]
    cores = f"{cpu / seconds:.1f} of {os.cpu_count()} cores"
    print(f"{count} photos: {count / seconds:.0f} a second, on {cores}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("rows", 100_000), ("photos", 200)):
        parser.add_argument(f"--{name}", type=int, default=default, help="0 skips this part")
    sizes = parser.parse_args()
    with installation():
        home = Path(os.environ["MUGBOOK_HOME"])
        if sizes.rows:
            rosters(home, sizes.rows)
        if sizes.photos:
            photos(home, sizes.photos)


if __name__ == "__main__":
    main()
