"""The faults that `benchmarks.faults` inflicts, on processes that it started itself."""

import os
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from http.client import HTTPException
from io import BytesIO
from uuid import UUID

import numpy as np
from django.conf import settings
from django.core.files.base import ContentFile
from django.db import connection
from django.utils import timezone
from PIL import Image

from accounts.acts import Act
from accounts.events import Policy, UserDetails
from accounts.models import User
from accounts.operations import add_user, tokens
from analytics.queries import runs
from benchmarks.fault_checks import require, until
from benchmarks.galleries import grow
from benchmarks.served import Site, Witness, answering, children_of, serving
from ledger import replay
from ledger.queries import history
from ledger.verification import verify
from mugshots.importing.rosters import Options
from mugshots.models import Booking, Import, Photo
from mugshots.operations.catalogue import open_department
from mugshots.operations.imports import jobs
from witnesses.events.sessions import AnswersGiven

PHOTOS, WITNESSES, ROSTER_ROWS = 10_000, 10, 20_000


def drill() -> bool:
    act = Act.by_system(
        open_department(slug="faults", policy=Policy(name="Faults"), at=timezone.now())
    )
    details = UserDetails(username="faults", roles=["administrator"])
    user = User.objects.get(id=add_user(act, details=details, password=os.urandom(12).hex()))
    staff, _ = tokens.issue_token(user, at=timezone.now())
    grow(act, PHOTOS)
    with serving("up", MUGBOOK_BEAT_SECONDS="2") as site:
        witnesses = [Witness(site, staff) for _ in range(WITNESSES)]
        faults = _Faults(site, act, staff)
        with answering(witnesses, every=0.5, at_most=5000):
            for name, fault in faults.all().items():
                started, errors = time.monotonic(), len(site.errors)
                answered = {witness: len(witness.seconds) for witness in witnesses}
                note = fault()
                until(lambda: _healthy(site))
                _until_all_answer(witnesses)
                seconds, retried = time.monotonic() - started, len(site.errors) - errors
                slowest = max(max(each.seconds[count:]) for each, count in answered.items())
                print(
                    f"{name:30}{seconds:6.1f} s, slowest answer {slowest:4.1f} s, "
                    f"{retried:3} retries  {note or ''}",
                    flush=True,
                )
    connection.close()
    wrong = [w.session for w in witnesses if _recorded(act, w) != w.acknowledged]
    differences = replay.differences()
    print(
        f"{sum(len(w.acknowledged) for w in witnesses):,} answers acknowledged; "
        f"{len(wrong)} sessions lost or doubled one; {verify():,} events verify; "
        f"{len(differences)} tables differ from a replay; errors seen: {dict(Counter(site.errors))}"
    )
    return not wrong and not differences


class _Faults:
    def __init__(self, site: Site, act: Act, staff: str) -> None:
        self.site, self.act, self.staff = site, act, staff

    def all(self) -> dict[str, Callable[[], str | None]]:
        return {
            "Ranking worker killed": lambda: _kill(self.site.part("--queues=ranking")),
            "Web server killed": lambda: _kill(self.site.part("gunicorn"), group=True),
            "Redis killed": lambda: _kill(_pid_in("run/sockets/valkey.pid")),
            "Redis frozen for 8 s": self.freeze,
            "PostgreSQL killed": self.kill_database,
            "Disk full during an upload": self.fill_disk,
            "Kill during the nightly run": self.kill_nightly,
            "Kill during an import": self.kill_import,
        }

    def freeze(self) -> None:
        pid = _pid_in("run/sockets/valkey.pid")
        os.kill(pid, signal.SIGSTOP)
        try:
            time.sleep(8)
        finally:
            os.kill(pid, signal.SIGCONT)

    def kill_database(self) -> None:
        connection.close()
        pid = _pid_in("postgres/postmaster.pid")
        for backend in children_of(pid):
            with suppress(ProcessLookupError):
                os.kill(backend, signal.SIGKILL)
        _kill(pid)

    def fill_disk(self) -> str:
        disk = settings.HOME / "photos"
        if subprocess.run(
            ["mount", "-t", "tmpfs", "-o", "size=64k", "tmpfs", disk], capture_output=True
        ).returncode:
            return "NOT RUN: a tiny disk could not be mounted"
        file, before = BytesIO(), Photo.objects.count()
        Image.fromarray(np.random.default_rng(0).integers(0, 255, (500, 400, 3), np.uint8)).save(
            file, "PNG"
        )

        def upload() -> int:
            booking = Booking.objects.earliest("position").id
            return self.site.upload(self.staff, booking, file.getvalue(), "a.png")[0]

        try:
            require(upload() == 507, "a full disk was not answered with 507")
            left = [path for path in disk.rglob("*") if path.is_file()]
            require(Photo.objects.count() == before and not left, "a refused upload left something")
        finally:
            subprocess.run(["umount", disk], check=True)
        require(upload() == 201, "the upload failed once there was room")
        return "507, nothing kept, then 201"

    def kill_nightly(self) -> str:
        found = runs(self.act.department)
        until(lambda: found.exists() and not found.filter(status="running").exists())
        earlier = found.count()
        self.site.api("nightly-runs", self.staff, {})
        until(lambda: found.filter(status="running").exists())
        _kill(self.site.part("--queues=jobs"), group=True)
        until(lambda: [run.status for run in found.all()[earlier:]] == ["failed", "completed"])
        return "marked as failed, and run again"

    def kill_import(self) -> str:
        before = Booking.objects.count()
        rows = "".join(f"R{number},Simulated\n" for number in range(ROSTER_ROWS))
        roster = ContentFile(f"Booking number,Surname\n{rows}".encode(), "roster.csv")
        job = jobs.upload(self.act, kind="roster", file=roster, photos=None)
        jobs.confirm(self.act, job=job, options=Options())
        until(lambda: Booking.objects.count() > before)
        _kill(self.site.part("--queues=jobs"), group=True)
        partial = Booking.objects.count() - before
        require(partial < ROSTER_ROWS, "the import finished before the kill")
        until(lambda: Import.objects.get(id=job).state == "finished")
        require(Booking.objects.count() - before == ROSTER_ROWS, "rows were lost or doubled")
        return f"resumed after {partial:,} of {ROSTER_ROWS:,} rows"


def _recorded(act: Act, witness: Witness) -> list[tuple[str, int | None]]:
    given = history(act.department.id, [UUID(witness.session)]).filter(type=AnswersGiven.event_type)
    return [pair for envelope in given for pair in envelope.record().event.answers.items()]


def _pid_in(file: str) -> int:
    return int((settings.HOME / file).read_text().split()[0])


def _kill(pid: int, *, group: bool = False) -> None:
    (os.killpg if group else os.kill)(pid, signal.SIGKILL)
    # The two servers begin as this process's children, and a zombie still counts as running.
    with suppress(ChildProcessError):
        os.waitpid(pid, 0)
    time.sleep(0.2)


def _healthy(site: Site) -> bool:
    try:
        return site.fetch("/healthz")[0] == 200
    except (OSError, HTTPException):
        return False


def _until_all_answer(witnesses: list[Witness]) -> None:
    before = {witness: len(witness.acknowledged) for witness in witnesses}
    until(lambda: all(len(witness.acknowledged) > count for witness, count in before.items()))
