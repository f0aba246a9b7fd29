import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from hosting.local.programs import programs_folder
from hosting.recovery.archive import Backup
from hosting.recovery.encryption import encrypting
from ledger.refusals import Invalid
from mugshots import storage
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


def age(program, *arguments):
    command = [programs_folder("age", ["age"]) / program, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def new_key(file):
    age("age-keygen", "-o", file)
    return age("age-keygen", "-y", file)


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """Backed up while a writer was at work. Afterwards one was sealed and one expunged.

    The plain backup is the encrypted one, as the real `age` opened it.
    """
    folder = tmp_path_factory.mktemp("old")
    old = Installation(folder / "home")
    old.backup, old.journal = folder / "backup.tar", old.home / "journal"
    old.encrypted, old.identity = folder / "backup.tar.age", folder / "key"
    old.public_key = new_key(old.identity)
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
        f" if Path({str(old.encrypted)!r}).exists(): break\n"
        " log_access(act, what='searched')\n"
        "seal(act, subject=Offender.objects.get(surname='Sealed').id, reference='24-16')\n"
        "expunge(act, subject=Offender.objects.get(surname='Gone').id, reference='24-17')"
    )
    with ThreadPoolExecutor() as pool:
        writer = pool.submit(shell, old, writing)
        old.events = old.json("backup", old.encrypted, "--encrypt-to", old.public_key)["events"]
        writer.result()
    age("age", "--decrypt", "--identity", old.identity, "--output", old.backup, old.encrypted)
    return old


def test_a_restore_verifies_and_seals_and_expunges_again_from_the_journal(old, tmp_path):
    new = Installation(tmp_path / "home")
    assert old.encrypted.stat().st_mode & 0o077 == 0
    assert b"manifest" not in old.encrypted.read_bytes()
    # All that outlived the old server is its journal.
    shutil.copytree(old.journal, new.home / "journal")
    restored = new.json("restore", old.encrypted, "--identity", old.identity)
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
    (new.home / "secrets/signing").write_text("ab" * 32)
    assert "secrets/signing is not the key" in new.run("backup", tmp_path / "again.tar").stderr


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
        Backup(damaged).check()


def test_an_encrypted_backup_is_refused_without_its_key_or_once_damaged(old, tmp_path):
    whole, other = old.encrypted.read_bytes(), tmp_path / "other"
    new_key(other)
    for content, identity, message in (
        (whole, None, "is encrypted"),
        (whole, other, "does not open"),
        (whole, old.backup, "not an age or SSH private key"),
        (whole[:-1], old.identity, "cut short"),
        (whole[:70_000] + whole[70_001:], old.identity, "cut short"),
    ):
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(Invalid, match=message):
            Backup(tmp_path / "file", identity).check()


@pytest.mark.parametrize("size", [10, 1_000_000])
def test_a_full_disk_fails_an_encrypted_backup_even_at_its_last_bytes(old, size):
    with (
        Path("/dev/full").open("wb", buffering=0) as full,
        pytest.raises(OSError, match="No space"),
        encrypting(full, [old.public_key]) as plain,
    ):
        plain.write(bytes(size))


def test_backup_and_verification_name_a_damaged_file_and_the_rest_is_backed_up(dept, tmp_path):
    bad, good = (storage.name_of(dept.department.id, dept.book().shown_sha256) for _ in range(2))
    default_storage.delete(bad)
    file = tmp_path / "backup.tar"
    for command in (["backup", file], ["verify_ledger"]):
        printed = StringIO()
        with pytest.raises(CommandError, match=f"{bad} .* is missing"):
            call_command(*command, "--json", stdout=printed)
        assert [each["file"] for each in json.loads(printed.getvalue())["damaged_files"]] == [bad]
    Backup(file).check()
    assert {name for name, _ in Backup(file).under("files")} & {bad, good} == {good}
