"""A week of nights and a held expungement, through a real Celery worker."""

import os
import signal
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction

from feed import queries
from hosting.local import processes
from ledger import replay
from ledger.models import Payload
from ledger.verification import verify
from messaging import broker
from mugshots import storage
from mugshots.models import Booking, Offender, Order, Photo
from mugshots.models.imports import RowTimes
from mugshots.operations import codings
from orders.operations import expungement
from tests.support.drivers import DepartmentDriver, look, picture
from tests.support.importing import transaction as an2
from tests.support.importing import zipped
from tests.support.installation import wait_for
from tests.support.jail import Jail
from witnesses.operations import cases

HEAD = "Booking,SID,Last name,Booked,Hair\n"
CROWD = range(1000, 1250)


@pytest.fixture
def worker(start_processes, monkeypatch):
    monkeypatch.setenv("MUGBOOK_FEED_QUIET_SECONDS", "0.05")
    with start_processes(processes.job_worker()) as (process,):
        yield process
        kill(process)


def kill(process):
    os.killpg(process.popen.pid, signal.SIGKILL)
    process.reap()


def beat(name):
    broker.send(settings.CELERY_BEAT_SCHEDULE[name]["task"])


def night(jail, files, waiting=()):
    def is_done():
        beat("feeds")
        busy = jail.left or queries.unfinished(jail.department.id).exists()
        return not busy and jail.waiting == list(waiting)

    jail.drop(files)
    wait_for(is_done)


def test_a_week_with_a_kill_and_a_late_file_leaves_exactly_the_right_gallery(worker):
    jail = Jail(DepartmentDriver())
    monday = HEAD + "101,S1,Amos,2024-01-01,BLK\n102,S2,Bell,2024-01-01,BRO\n"
    night(jail, {"b-2024-01-01.csv": monday, "101.jpg": 1, "102.jpg": 2})
    # Tuesday's roster is held up, but its photo comes.
    tuesday = HEAD + "101,S1,Amos,2024-01-01,RED\n103,S3,Cole,2024-01-02,BLN\n"
    night(jail, {"103.jpg": 3}, waiting=["103.jpg"])
    wednesday = HEAD + "101,S1,Ames,2024-01-01,GRY\n104,S2,Bell,2024-01-03,WHI\n,S9,Lost,,\n"
    night(jail, {"b-2024-01-03.csv": wednesday}, waiting=["103.jpg"])

    crowd = "".join(f"{n},C{n},Crowd,2024-01-04,BLK\n" for n in CROWD)
    thursday = {"b.csv": HEAD + crowd + "102,S2,Bell,2024-01-01,RED\n", "104.jpg": picture(4)}
    with transaction.atomic():
        # The worker records the first batch of rows, and then waits here with the second.
        list(RowTimes.objects.select_for_update())
        jail.drop({"2024-01-04.zip": zipped(thursday)})
        wait_for(lambda: beat("feeds") or Booking.objects.count() > len(CROWD))
        kill(worker)
    assert queries.unfinished(jail.department.id).get().state == "running"
    assert jail.bookings("hair")["102"] == "BRO"
    worker.start(Path(settings.HOME))

    friday = an2("105", {15: "S5", 18: "DUNN, DI", 32: "BLK"}, [("FACE", picture(5), "")])
    night(jail, {"friday.an2": friday}, waiting=["103.jpg"])
    night(jail, {"b-2024-01-02.csv": tuesday, "b-2024-01-06.csv": HEAD})
    night(jail, {"b-2024-01-01.csv": monday, "101.jpg": 1, "102.jpg": 2})

    assert jail.bookings("offender__person_id", "offender__surname", "hair") == {
        "101": ("S1", "Ames", "GRY"),
        "102": ("S2", "Bell", "RED"),
        "103": ("S3", "Cole", "BLN"),
        "104": ("S2", "Bell", "WHI"),
        "105": ("S5", "DUNN", "BLK"),
    } | {str(n): (f"C{n}", "Crowd", "BLK") for n in CROWD}
    assert jail.photos == {("101", 1), ("102", 2), ("103", 3), ("104", 4), ("105", 5)}
    assert (Offender.objects.count(), Photo.objects.count()) == (4 + len(CROWD), 5)
    assert jail.reasons("rows") == ["The booking number is missing."]
    wait_for(lambda: not jail.files_holding("Ames", "Crowd", "DUNN"))
    assert verify()
    assert replay.differences() == {}


def test_rule_19_a_held_expungement_runs_once_its_case_closes_and_the_feed_cannot_undo_it(worker):
    jail = Jail(dept := DepartmentDriver())
    files = {"r.csv": HEAD + "901,S901,Quillfeather,2024-01-01,BLK\n", "901.jpg": 9}
    night(jail, files)
    photo, case = Photo.objects.get(), dept.log_case()
    codings.record_coding(dept.system, photo=photo.id, values=look(3))
    dept.start_session(dept.add_witness(case)).view().finish()
    act = dept.act("supervisor")
    long_ago = replace(act, at=act.at - timedelta(days=8))
    expungement.hold(long_ago, subject=photo.booking.offender_id, reference="1", reason="Trial")
    beat("legal holds")
    night(jail, files)
    assert (Booking.objects.count(), Booking.with_sealed.count()) == (0, 1)

    cases.close_case(long_ago, case=case, reason="Over")
    wait_for(lambda: beat("legal holds") or Order.objects.filter(kind="expunged").exists())
    night(jail, files)
    assert not (Offender.with_sealed.exists() or Booking.with_sealed.exists())
    assert not Payload.objects.filter(text__contains="Quillfeather").exists()
    assert not any(
        default_storage.exists(storage.name_of(dept.department.id, h)) for h in photo.files
    )
    wait_for(lambda: not jail.files_holding("Quillfeather", picture(9)))
    assert "expunged by order" in jail.reasons("rows")[0]
