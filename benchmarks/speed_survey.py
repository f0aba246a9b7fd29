"""What `benchmarks.speed` measures. Everything goes over real HTTP or through a real command."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.conf import settings
from django.test import Client
from django.utils import timezone

from accounts.acts import Act
from accounts.events import UserDetails
from accounts.models import Department, User
from accounts.operations import add_user, tokens
from accounts.roles import Role
from benchmarks.galleries import grow, settle
from benchmarks.served import (
    MANAGE,
    BrowsingWitness,
    Site,
    Witness,
    answering,
    children_of,
    serving,
    without_servers,
)
from benchmarks.speed import Figures
from benchmarks.speed_pages import page_seconds
from benchmarks.speed_writes import Work
from demo import seed
from hosting.local.home import provide_secrets
from hosting.local.servers import Servers
from ledger.models import Chain
from retrieval import measuring

CROWD, CROWD_SECONDS, ROSTER_ROWS = 200, 60, 1000
PASSWORD = os.urandom(12).hex()


def survey(servers: Servers, size: int, parts: Collection[str]) -> Figures:
    provide_secrets(settings.HOME, ["demo"], in_use=[])
    if not seed.is_seeded():
        seed.seed(password=PASSWORD, people=min(200, size), at=timezone.now())
    act = Act.by_system(Department.objects.get())
    details = UserDetails(username=uuid4().hex, roles=Role.values)
    user = User.objects.get(id=add_user(act, details=details, password=PASSWORD))
    _progress(f"{size:,} photos: building")
    grow(act, size)
    measuring.catch_up(act.department, seconds=3600)
    settle(servers.owner)
    figures: Figures = {}
    if "http" in parts:
        _progress("pages and API")
        figures |= over_http(act, user, size, crowd="crowd" in parts)
    if "commands" in parts:
        _progress("commands")
        figures |= commands()
    return figures


def over_http(act: Act, user: User, size: int, *, crowd: bool) -> Figures:
    staff, _ = tokens.issue_token(user, at=timezone.now())
    browser = Client()
    browser.force_login(user)
    session = browser.cookies["sessionid"].value
    with serving("demo") as site:
        _await_matrices(site)
        figures = {"write seconds": Work(site, act, staff, session, PASSWORD, size).seconds()}
        figures["page seconds"] = page_seconds(site, session)
        figures["ranking worker"] = _memory(site.part("--queues=ranking"))
        figures["web process"] = _memory(children_of(site.part("gunicorn"))[0])
        if crowd:
            figures["crowd, by the API"] = _crowd(site, staff, Witness)
            figures["crowd, by the pages"] = _crowd(site, staff, BrowsingWitness)
        assert not site.errors, site.errors
    return figures


def commands() -> Figures:
    with TemporaryDirectory(dir=settings.HOME) as scratch:
        taken = _commands(Path(scratch))
    return {
        "ledger": {"events": sum(Chain.objects.values_list("position", flat=True))},
        "command seconds": {name: seconds for name, (seconds, _) in taken.items()},
        "command megabytes": {name: megabytes for name, (_, megabytes) in taken.items()},
    }


def _commands(scratch: Path) -> dict[str, tuple[float, float]]:
    roster, backup, here = (
        scratch / "roster.csv",
        scratch / "backup.tar",
        ("--department", seed.SLUG),
    )
    roster.write_text("Booking number\n" + "".join(f"{uuid4()}\n" for _ in range(ROSTER_ROWS)))
    load = (
        "from retrieval import matrices; from accounts.models import Department;"
        "matrices.refresh(Department.objects.get().id)"
    )
    return {
        "start-up alone": _command("shell", "-c", "pass"),
        "start-up and matrix load": _command("shell", "-c", load),
        "nightly": _command("nightly", *here),
        f"import_roster, {ROSTER_ROWS:,} rows": _command("import_roster", roster, *here),
        **{
            f"export_gallery {what}": _command("export_gallery", what, scratch / what, *here)
            for what in ("bookings", "codings")
        },
        "sign_checkpoints": _command("sign_checkpoints"),
        "verify_ledger": _command("verify_ledger"),
        "replay_ledger --check": _command("replay_ledger", "--check"),
        "backup": _command("backup", backup),
        "restore": _command(
            "restore",
            backup,
            environment=without_servers() | {"MUGBOOK_HOME": str(scratch / "new")},
        ),
    }


def _crowd(site: Site, staff: str, kind: type[Witness]) -> dict[str, float]:
    witnesses = [kind(site, staff) for _ in range(CROWD)]
    with answering(witnesses, every=3, at_most=CROWD_SECONDS):
        time.sleep(CROWD_SECONDS)
    seconds = [each for witness in witnesses for each in witness.seconds]
    return {
        "answers": len(seconds),
        "errors": len(site.errors),
        "median seconds": median(seconds),
        "95th percentile seconds": quantiles(seconds, n=20)[-1],
        "slowest seconds": max(seconds),
    }


def _await_matrices(site: Site) -> None:
    """Every process loads its matrix at start. They are done when the ranking worker is idle."""
    stat, used = Path(f"/proc/{site.part('--queues=ranking')}/stat"), -100
    while (now := int(stat.read_text().split()[13])) > used + 5:
        used = now
        time.sleep(4)


def _memory(pid: int) -> dict[str, float]:
    status = Path(f"/proc/{pid}/status").read_text()
    fields = {"megabytes held": "VmRSS", "megabytes at peak": "VmHWM"}
    return {
        name: int(re.findall(rf"{key}:\s+(\d+)", status)[0]) / 1024 for name, key in fields.items()
    }


def _command(*arguments: object, environment: dict[str, str] | None = None) -> tuple[float, float]:
    """Seconds and peak megabytes. The peak is read from outside, as the command runs."""
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen(
        [*MANAGE, *map(str, arguments)], stdout=subprocess.DEVNULL, env=environment
    ) as process:
        while process.poll() is None:
            with suppress(IndexError, OSError):
                peak = _memory(process.pid)["megabytes at peak"]
            time.sleep(0.02)
    assert process.returncode == 0, arguments
    return time.perf_counter() - started, peak


def _progress(stage: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {stage}", file=sys.stderr)
