"""The steps that benchmarks/casework.py times. Import it inside `harness.installation`."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable
from statistics import median
from typing import Any

import numpy as np
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analytics.core.simulator import simulate
from analytics.operations.studies import codings_by_photo
from benchmarks.galleries import CHUNK, settle
from config.local.servers import Servers
from mugshots import storage
from mugshots.core.default_catalogue import DEFAULT_CATALOGUE
from mugshots.events import BookingDetails, OffenderDetails
from mugshots.models import Coding, Photo
from mugshots.operations.enrolment import Enrolment, enrol
from retrieval import searches
from tests.support.station import Station, portrait

ROUNDS = 3
IMAGES = 200
ANSWERS = 20
BASELINE = "baseline: GET a witness's step"


class Clock:
    def __init__(self) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.cpu: dict[str, list[float]] = defaultdict(list)
        self.statements: dict[str, list[str]] = {}

    def __call__(self, name: str, request: Callable[..., Any], *args: Any, **more: Any) -> Any:
        connection.queries_log.clear()
        with CaptureQueriesContext(connection) as queries:
            started, worked = time.perf_counter(), time.process_time()
            response = request(*args, **more)
            self.seconds[name].append(time.perf_counter() - started)
            self.cpu[name].append(time.process_time() - worked)
        assert response.status_code < 400, (name, response.content)
        self.statements[name] = [query["sql"] for query in queries]
        return response


def survey(servers: Servers, sizes: list[int], show_sql: str) -> None:
    # No worker runs here, so nothing should wait for one.
    searches._resting_until = math.inf
    logging.disable(logging.INFO)
    for people in sizes:
        station, clock = _station(people), Clock()
        settle(servers.owner)
        for _ in range(ROUNDS):
            _work_a_case(station, clock)
        print(f"\n{f'{people:,} people':42}       ms   CPU ms  × baseline   SQL")
        for name, seconds in clock.seconds.items():
            wall, cpu = 1000 * median(seconds), 1000 * median(clock.cpu[name])
            ratio = median(clock.cpu[name]) / median(clock.cpu[BASELINE])
            statements = clock.statements[name]
            print(f"{name:42}{wall:9.1f}{cpu:9.1f}{ratio:12.1f}{len(statements):6}")
            if show_sql and show_sql in name:
                print(
                    *(f"    {sql[:45]} … {sql.partition(' FROM ')[2][:70]}" for sql in statements),
                    sep="\n",
                )


def _station(people: int) -> Station:
    """Simulated codings, with a few images shared among everyone."""
    station = Station(scales=DEFAULT_CATALOGUE)
    images = [portrait(seed) for seed in range(IMAGES)]
    for image in images:
        storage.keep(station.department.id, image)
    study = simulate(photos=people, seed=0, train=0, test=0).study
    everyone = [
        Enrolment(
            OffenderDetails(surname="Simulated"),
            BookingDetails(booking_number=str(number)),
            codings,
            images[number % IMAGES].original_sha256,
            images[number % IMAGES].shown_sha256,
        )
        for number, codings in enumerate(codings_by_photo(station.system, study))
    ]
    for start in range(0, people, CHUNK):
        enrol(station.system, people=everyone[start : start + CHUNK])
    return station


def _commonest_face(station: Station) -> Photo:
    """A lineup would be refused for an unusual one."""
    codings = Coding.objects.filter(department=station.department).select_related("catalogue")
    sample = list(codings.order_by("position")[:200])
    salient = [scale.key for scale in DEFAULT_CATALOGUE if scale.salient]
    faces = np.array([[coding.values[key] or 0 for key in salient] for coding in sample])
    return sample[np.abs(faces - np.median(faces, axis=0)).sum(axis=1).argmin()].photo


def _work_a_case(station: Station, clock: Clock) -> None:
    case, staff, desk = (
        station.log_case(),
        station.api("investigator"),
        station.browser("investigator"),
    )
    culprit = _commonest_face(station)
    looks = culprit.codings.first().values
    sitting = station.sitting(station.add_witness(case)).begin()
    api, root = sitting.api(), "/api/v1/witness"
    step = api.get(f"{root}/step/").data
    for _ in range(ANSWERS):
        clock(BASELINE, api.get, f"{root}/step/")
        answers = {"answers": {(key := step["question"]["feature"]): looks.get(key)}}
        step = clock(
            "API: answer, and get the next question", api.post, f"{root}/answers/", answers
        ).data
    step = clock("API: search, and get the first page", api.post, f"{root}/viewing/").data
    clock("API: one photo", api.get, step["photos"][0]["image"])
    for number in range(1, 6):
        answer = {"number": number, "verdict": "none"}
        clock("API: answer a page, and get the next", api.post, f"{root}/page/", answer)
    device = sitting.browser()
    for number in range(6, 11):
        answer = {"number": number, "verdict": "none", "similar": [1]}
        address = f"/witness/{sitting.id}/page/"
        clock("Page: answer a page, and get the next", device.post, address, answer, follow=True)
    sitting.finish()

    browsing = station.sitting(by_filters=True).begin().api()
    clock("API: first page by filters alone", browsing.post, f"{root}/viewing/")
    witness = station.add_witness(case)
    station.sitting(witness, kind="description").view(dict(list(looks.items())[:ANSWERS]))
    request = {"witness": witness, "suspect": station.suspect(case, culprit)}
    request |= {"grounds": "Simulated", "independent": True}
    lineup = clock("API: build a lineup", staff.post, "/api/v1/lineups/", request).data["id"]
    for name, address in {
        "home": "/",
        "a case": f"/cases/{case}/",
        "a session of 120 photos": f"/sessions/{sitting.id}/",
        "a lineup": f"/lineups/{lineup}/",
    }.items():
        clock(f"Page: {name}", desk.get, address)
    clock("API: a pack of 120 photos", staff.post, f"/api/v1/cases/{case}/pack/")
