import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from hosting.recovery import archive
from ledger.refusals import Invalid
from tests.support.installation import ROOT, Installation

# Runs inside an installation, through `mugbook shell`.
PRELUDE = f"""
import sys; sys.path.append({str(ROOT)!r})
from django.contrib.auth import authenticate
from accounts.acts import Act
from accounts.models import Department
from ledger.models import Payload
from mugshots import storage
from mugshots.models import Offender, Photo
from orders.operations.expungement import expunge
from orders.operations.sealing import seal
from tests.support.drivers import *
"""
STATE = """
import json
print(json.dumps({
    "people": sorted(Offender.objects.values_list("surname", flat=True)),
    "in_ledger": Payload.objects.filter(text__contains="Gone").exists(),
    "photos": [len(storage.read(p.department_id, p.shown_sha256)) > 0 for p in Photo.objects.all()],
    "signs_in": bool(authenticate(username="north-administrator", password=PASSWORD)),
}))
"""


def shell(installation, code):
    done = installation.run("shell", "--no-imports", "-c", PRELUDE + code)
    assert done.returncode == 0, done.stderr
    return done.stdout


def state(installation):
    return json.loads(shell(installation, STATE))


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """Backed up while a writer was at work. Afterwards one was sealed and one expunged."""
    folder = tmp_path_factory.mktemp("old")
    old = Installation(folder / "home")
    old.backup, old.journal = folder / "backup.tar", old.home / "journal"
    shell(
        old,
        "s = DepartmentDriver('north'); s.user('administrator')\n"
        "s.book(look(1), surname='Kept'); s.book(look(2), surname='Gone')\n"
        "s.book(look(3), surname='Sealed')",
    )
    writing = (
        "from pathlib import Path; from accounts.operations import log_access\n"
        "act = Act.by_system(Department.objects.get())\n"
        "for _ in range(50_000):\n"
        f" if Path({str(old.backup)!r}).exists(): break\n"
        " log_access(act, what='searched')\n"
        "seal(act, subject=Offender.objects.get(surname='Sealed').id, reference='24-16')\n"
        "expunge(act, subject=Offender.objects.get(surname='Gone').id, reference='24-17')"
    )
    with ThreadPoolExecutor() as pool:
        writer = pool.submit(shell, old, writing)
        old.events = old.json("backup", old.backup)["events"]
        writer.result()
    return old


def test_a_restore_verifies_and_seals_and_expunges_again_from_the_journal(old, tmp_path):
    new = Installation(tmp_path / "home")
    assert old.backup.stat().st_mode & 0o077 == 0
    restored = new.json("restore", old.backup, "--journal", old.journal)
    assert restored == {
        "events": old.events,
        "sign_in_open": True,
        "expunged_again": 1,
        "held_again": 0,
        "sealed_again": 1,
        "unsealed_again": 0,
    }
    assert state(new) == {
        "people": ["Kept"],
        "in_ledger": False,
        "photos": [True],
        "signs_in": True,
    }
    assert len([path for path in (new.home / "photos").rglob("*") if path.is_file()]) == 4
    assert new.json("replay_ledger", "--check") == {"differences": {}}
    assert (new.home / "secrets/signing").read_text() == (old.home / "secrets/signing").read_text()
    assert "not empty" in new.run("restore", old.backup).stderr


def test_without_the_journal_sign_in_stays_closed_until_an_administrator_attests(old, tmp_path):
    new = Installation(tmp_path / "home")
    assert not new.json("restore", old.backup)["sign_in_open"]
    assert "holds no journal" in new.run("reopen", "--journal", old.home).stderr
    assert state(new) == {
        "people": ["Gone", "Kept", "Sealed"],
        "in_ledger": True,
        "photos": [True, True, True],
        "signs_in": False,
    }
    new.json("reopen", "--no-journal", "north-administrator")
    assert state(new)["signs_in"]


@pytest.mark.parametrize("damage", ["cut", "changed", "other"])
def test_a_damaged_backup_is_refused_before_anything_is_written(old, tmp_path, damage):
    whole, damaged = old.backup.read_bytes(), tmp_path / "damaged.tar"
    damaged.write_bytes(
        {
            "cut": whole[: whole.rindex(b"comment=") - 600],
            "changed": whole.replace(b"JFIF", b"JFIX", 1),
            "other": b"not a backup",
        }[damage]
    )
    with pytest.raises(Invalid, match=r"damaged|cut short"):
        archive.check(damaged)
