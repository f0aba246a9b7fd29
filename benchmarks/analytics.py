"""The nightly run on a large gallery, then the dashboards and exposure on a long history.

    python -m benchmarks.analytics [--photos 100000] [--searches 5000] [--sessions 100000]
                                   [--showings 1200000]

All is simulated. The gallery and the searches go through the ledger. The history is written
straight into the tables that the dashboards and the count of exposure read.
"""

# ruff: noqa: PLC0415
import argparse
import os
import subprocess
import time
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from uuid import uuid4

import psycopg

from benchmarks.harness import installation, medians
from benchmarks.served import MANAGE

_VIEWINGS = """
INSERT INTO analytics_viewingfact (id, department_id, drill, day, procedure, model, "case", outcome,
    standing, picked_id, target_id, led, photos, target_at, questions, delay_seconds, confidence,
    rank, gallery, reviewed, own_rank, paper_rank)
SELECT gen_random_uuid(), %(department)s, false, current_date - (n %% 1095), 'simultaneous',
    'learned-1', gen_random_uuid(),
    (ARRAY['hit', 'miss', 'false_alarm', 'correct_rejection', 'open_pick'])[1 + n %% 5],
    (ARRAY['shown', 'absent', 'left_out', 'not_reached'])[1 + floor(random() * 4)],
    ids[1 + floor(random() * size)], ids[1 + floor(random() * size)], n %% 5 = 0,
    12 * ceil(random() * 10), 12 * ceil(random() * 10), random() * 90, random() ^ 4 * 4e6,
    random() * 100, ceil(random() ^ 6 * size), size, 'not_reached',
    ceil(random() ^ 6 * size), ceil(random() ^ 5 * size)
FROM generate_series(1, %(count)s) n,
    (SELECT array_agg(id) AS ids, count(*) AS size FROM mugshots_offender) people
"""
_LINEUPS = """
INSERT INTO analytics_lineupfact
    (id, department_id, drill, day, procedure, model, size, choice, guilty, confidence, seconds)
SELECT gen_random_uuid(), %(department)s, false, current_date - (n %% 1095), 'simultaneous', '', 6,
    (ARRAY['suspect', 'filler', 'rejection'])[1 + floor(random() * 3)], random() < 0.6,
    random() * 100, 20
FROM generate_series(1, %(count)s) n
"""
_EXPOSURES = """
INSERT INTO analytics_exposurefact
    (id, department_id, drill, day, procedure, model, attribute, "group", shown)
SELECT gen_random_uuid(), %(department)s, false, current_date - day, 'simultaneous', 'learned-1',
    attribute, 'Group ' || n, 100
FROM generate_series(0, 1094) day, unnest(ARRAY['sex', 'age', 'race']) attribute,
    generate_series(1, 5) n
"""
_PEOPLE = """
UPDATE mugshots_offender SET sex = (ARRAY['M', 'F'])[1 + position %% 2],
    birth_date = current_date - (7000 + random() * 15000)::int, race = 'Group ' || 1 + position %% 5
WHERE department_id = %(department)s
"""
# Copies of one drill, as viewings of 120 photos over the last year, each in a case of its own.
_SHOWINGS = """
WITH made AS (
    SELECT gen_random_uuid() AS id, now() - random() * interval '360 days' AS at
    FROM generate_series(1, %(count)s / 120)
), sessions AS (
    INSERT INTO witnesses_witnesssession SELECT copy.*
    FROM made, (SELECT drill FROM witnesses_witnesssession drill LIMIT 1) one,
        jsonb_populate_record(drill, jsonb_build_object(
            'id', id, 'case_id', id, 'kind', 'viewing', 'created_at', at, 'study_search', ''
        )) copy
), searches AS (
    INSERT INTO witnesses_search SELECT copy.*
    FROM made, (SELECT search FROM witnesses_search search LIMIT 1) one,
        jsonb_populate_record(search, jsonb_build_object('id', id, 'session_id', id)) copy
)
INSERT INTO witnesses_showing (id, department_id, position, created_at, session_id, page_id, place,
    offender, photo, sha256, verdict)
SELECT gen_random_uuid(), %(department)s, 1, at, shown.id, shown.id, place, person.id, person.id,
    '', ''
FROM (
    SELECT id, at, place, ceil(random() * (SELECT count(*) FROM mugshots_offender))::int8 AS number
    FROM made, generate_series(1, 120) place
) shown
JOIN (SELECT id, row_number() OVER () AS number FROM mugshots_offender) person USING (number)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    sizes = {"photos": 100_000, "searches": 5000, "sessions": 100_000, "showings": 1_200_000}
    for name, default in sizes.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with installation() as servers:
        from django.utils import timezone

        from analytics.core.simulator import simulate
        from hosting.local import processes
        from studies.operations import load_study

        study = simulate(
            photos=options.photos, seed=0, train=options.searches, test=0, second_codings=1 / 8
        ).study
        department = load_study(study, slug="benchmark", at=timezone.now() - timedelta(days=1))
        _as_owner(servers.owner, "ANALYZE")
        with processes.running(Path(os.environ["MUGBOOK_HOME"]), [processes.ranking_worker()]):
            _drill(department, study)
            _as_owner(servers.owner, "ANALYZE")
            print(f"{options.photos:,} photos, {options.searches:,} searches with a known target")
            _nightly(department)
            _dashboards(department, servers.owner, options.sessions)
            _exposure(department, servers.owner, options.showings)


def _drill(department: Any, study: Any) -> None:
    """The first search for real, then its events again with each other target and answers."""
    from accounts.acts import Act
    from ledger.queries import history
    from ledger.store import Entry
    from mugshots.operations.enrolment import enrolled_id
    from studies.operations import run_searches
    from witnesses.models import WitnessSession

    act, keys = Act.by_system(department), [scale.key for scale in study.scales]
    run_searches(act, study, split="train", limit=1)
    records = (e.record() for e in history(department.id, [WitnessSession.objects.get().id]))
    drills = {
        uuid4(): {
            "target": enrolled_id(department.id, "offender", study.photo_names[row]),
            "target_photo": enrolled_id(department.id, "photo", study.photo_names[row]),
            "answers": {key: level or None for key, level in zip(keys, levels, strict=True)},
        }
        for row, levels in zip(
            study.train.target[1:], study.train.answers[1:].tolist(), strict=True
        )
    }
    for event in [record.event for record in records if record]:
        own = type(event).model_fields
        entries = [
            Entry(id, event.model_copy(update={k: v for k, v in drill.items() if k in own}))
            for id, drill in drills.items()
        ]
        for start in range(0, len(entries), 250):
            act.append_all(entries[start : start + 250])


def _nightly(department: Any) -> None:
    from mugshots.queries import current_catalogue
    from retrieval import searches

    catalogue = current_catalogue(department.id)
    answers = dict.fromkeys(catalogue.keys[:30], 2)
    description = searches.Description(catalogue, date(2024, 6, 1), answers)

    def search() -> float:
        time.sleep(0.1)
        started = time.perf_counter()
        searches.rank(description, count=120)
        return 1000 * (time.perf_counter() - started)

    resting, during = [search() for _ in range(50)], []
    started = time.perf_counter()
    run = subprocess.Popen([*MANAGE, "nightly", "--department", department.slug])
    while not (ended := os.wait4(run.pid, os.WNOHANG))[0]:
        during.append(search())
    _, status, usage = ended
    assert status == 0, "the nightly run failed"
    print(
        f"Nightly run: {time.perf_counter() - started:.0f} s, "
        f"{usage.ru_utime + usage.ru_stime:.0f} s of its own processor time, "
        f"{usage.ru_maxrss / 1024:.0f} MB at most"
    )
    for name, times in (("at rest", resting), ("during the run", during)):
        slow = quantiles(times, n=20)[-1]
        print(f"Search {name}: median {median(times):.0f} ms, 95% within {slow:.0f} ms")


def _dashboards(department: Any, owner: str, sessions: int) -> None:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from accounts.acts import Act
    from accounts.events import UserDetails
    from accounts.models import User
    from accounts.operations import add_user
    from analytics.dashboards.tabs import DASHBOARDS
    from analytics.evidence import load_gallery
    from analytics.exposure import count_exposure
    from analytics.queries import runs
    from mugshots.queries import current_catalogue

    act, client = Act.by_system(department), Client()
    details = UserDetails(username="analyst", roles=["analyst"])
    client.force_login(act.find(User, add_user(act, details=details, password="only a benchmark")))
    terms = {"department": department.id}
    _as_owner(owner, "DELETE FROM analytics_viewingfact")
    _as_owner(owner, _PEOPLE, terms)
    _as_owner(owner, _EXPOSURES, terms)
    # The groups have changed, and counting them is all that is needed of another nightly run.
    photos = load_gallery(department, len(current_catalogue(department.id).keys)).photos
    counted = count_exposure(department, photos, position=0, today=act.today)
    act.append(runs(department).latest("position").id, counted)

    def get(address: str) -> None:
        assert client.get(address).status_code == 200, address

    small = max(sessions // 100, 1)
    print(f"{'ms':14}{'sessions':>9}{'page':>7}{'API':>7}{'CSV':>7}{'queries':>9}{'page CPU':>10}")
    for total, added in ((small, small), (sessions, sessions - small)):
        # The worst case for each page: every session is of the kind that it reads.
        for statement in (_VIEWINGS, _LINEUPS):
            _as_owner(owner, statement, terms | {"count": added})
        _as_owner(owner, "VACUUM ANALYZE")
        for board in DASHBOARDS:
            page = f"/dashboards/{board.key}/"
            with CaptureQueriesContext(connection) as queries:
                get(page)
            asked = len(queries)
            first = client.get(f"/api/v1{page}").json()["panels"][0]["key"]
            addresses = (page, f"/api/v1{page}", f"{page}?csv={first}")
            seconds = medians({address: partial(get, address) for address in addresses})
            times = "".join(f"{1000 * each:7.0f}" for each in seconds.values())
            cpu = _processor_ms(partial(get, page))
            print(f"{board.key:14}{total:9,}{times}{asked:9}{cpu:10.0f}", flush=True)


def _exposure(department: Any, owner: str, showings: int) -> None:
    """The worst case: a first count, which finds every showing new and within the year."""
    from analytics.evidence import load_gallery
    from analytics.exposure import count_exposure
    from mugshots.queries import current_catalogue

    photos = load_gallery(department, len(current_catalogue(department.id).keys)).photos
    today = department.day_of(datetime.now(UTC))
    small = showings // 10
    for total, added in ((small, small), (showings, showings - small)):
        with psycopg.connect(owner, autocommit=True) as connection:
            # The copies name cases and pages that do not exist.
            connection.execute("SET session_replication_role = replica")
            connection.execute(_SHOWINGS, {"department": department.id, "count": added})
            connection.execute("ANALYZE")
        started = time.perf_counter()
        counted = count_exposure(department, photos, position=0, today=today)
        seconds = time.perf_counter() - started
        shown = sum(sum(each.shown["sex"].values()) for each in counted.exposures)
        assert shown > 0.99 * total, "not every showing was counted"
        print(f"Exposure of {shown:,} showings: {seconds:.1f} s", flush=True)


def _processor_ms(work: Callable[[], None]) -> float:
    """In this process and its one database backend together, which a busy machine inflates less."""
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("SET max_parallel_workers_per_gather = 0")
        backend = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
        spent = []
        for _ in range(6):
            spent.append(time.process_time_ns() + int(backend.read_text().split()[0]))
            work()
        cursor.execute("RESET max_parallel_workers_per_gather")
    return median(after - before for before, after in pairwise(spent)) / 1e6


def _as_owner(url: str, statement: str, terms: dict[str, Any] | None = None) -> None:
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement.encode(), terms)


if __name__ == "__main__":
    main()
