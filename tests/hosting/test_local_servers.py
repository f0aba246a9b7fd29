"""Slips with the home folder. `benchmarks.faults` has those that need a whole `up`."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import psycopg
import pytest

from hosting.local import daemons
from hosting.local.home import KEYS, PASSWORDS, LocalError, prepare_home, write_secret
from hosting.local.servers import local_servers, replace_passwords
from tests.support.installation import ROOT, Installation, wait_for

PID_FILES = ("postgres/postmaster.pid", "run/sockets/valkey.pid")


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    home = tmp_path_factory.mktemp("template") / "home"
    with local_servers(home) as servers:
        run(servers, "CREATE TABLE notes AS SELECT 'first' AS note")
    return home


@pytest.fixture
def home(template, tmp_path):
    return copy(template, tmp_path / ("a long, long name " * 7))


@pytest.fixture
def stranger():
    """A process that is none of Mugbook's, of the user that the servers run as."""
    with subprocess.Popen(["sleep", "300"], **daemons._account()) as process:
        yield process
        assert process.poll() is None
        process.kill()


def copy(home, to, how="-a"):
    subprocess.run(["cp", how, home, to], check=True)
    return to


def run(servers, statement):
    with psycopg.connect(servers.owner) as database:
        cursor = database.execute(statement)
        return [row[0] for row in cursor] if cursor.description else None


def pids(home):
    return [int((home / name).read_text().split()[0]) for name in PID_FILES]


@contextmanager
def killed_afterwards(home, *lines):
    """A command that has got as far as its last line, which is inside a block."""
    script = "\n".join(["from pathlib import Path", f"home = Path({str(home)!r})", *lines])
    with subprocess.Popen(
        [sys.executable, "-c", f"{script} print(flush=True); input()"],
        env=Installation(home).environment,
        cwd=ROOT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as command:
        assert command.stdout.readline()
        yield
        command.kill()
        command.wait()


def test_a_copy_of_a_running_home_gets_its_own_servers_and_leaves_the_originals(home, tmp_path):
    with local_servers(home) as original:
        before = pids(home)
        with local_servers(copy(home, tmp_path / "copy", "-r")) as copied:
            run(copied, "INSERT INTO notes VALUES ('copy')")
            assert run(copied, "TABLE notes") == ["first", "copy"]
        linked = copy(home, tmp_path / "linked", "-al")
        with pytest.raises(LocalError, match="linked to the files"), local_servers(linked):
            pass
        assert (run(original, "TABLE notes"), original.revive()) == (["first"], [])
        assert pids(home) == before
    assert Installation(home).processes() == {}


def test_a_released_homes_link_to_its_sockets_is_not_followed(home, pytestconfig):
    shutil.rmtree(home / "run/sockets")
    (home / "run/sockets").symlink_to(pytestconfig.servers.home / "run/sockets")
    with local_servers(home) as servers:
        assert run(servers, "TABLE notes") == ["first"]
    assert pytestconfig.servers.revive() == []


def test_a_home_that_is_moved_while_it_runs_keeps_its_servers_and_stops_them(home, tmp_path):
    with local_servers(home) as servers:
        moved = home.rename(tmp_path / "moved")
        with local_servers(moved) as again:
            run(again, "INSERT INTO notes VALUES ('moved')")
        assert run(servers, "TABLE notes") == ["first", "moved"]
    assert (home.exists(), Installation(moved).processes()) == (False, {})


def test_the_servers_of_a_killed_command_are_taken_over_and_no_strangers_id_is_signalled(
    home, stranger
):
    with killed_afterwards(
        home, "import hosting.local.servers as s", "with s.local_servers(home):"
    ):
        before = pids(home)
    with local_servers(home) as servers:
        assert pids(home) == before
        for pid in before:
            os.kill(pid, signal.SIGKILL)
        wait_for(lambda: not Installation(home).processes())
        for name in (*PID_FILES, "run/sockets/.s.PGSQL.5432.lock"):
            (home / name).write_text(f"{stranger.pid}\n")
        servers.start()
        assert run(servers, "TABLE notes") == ["first"]
        (home / PID_FILES[1]).write_text(f"{stranger.pid}\n")
    assert Installation(home).processes() == {}


def test_children_and_their_children_end_with_a_killed_parent(tmp_path):
    prepare_home(tmp_path)
    with killed_afterwards(
        tmp_path,
        "from hosting.local.processes import Process, running",
        "child = Process('child', ['timeit', 'import os; os.system(\"sleep 300\")'])",
        "with running(home, [child]):",
    ):
        wait_for(lambda: "sleep 300 " in Installation(tmp_path).processes().values())
    wait_for(lambda: not Installation(tmp_path).processes(), 10)


def test_a_second_up_is_refused_and_temporary_files_stay_in_the_home_until_swept(tmp_path):
    prepare_home(tmp_path)
    with killed_afterwards(
        tmp_path,
        "import tempfile as t, hosting.local.home as h, hosting.local.scratch as s",
        "with h.only_one_up(home), s.scratch_folder(home), t.NamedTemporaryFile(suffix='x'):",
    ):
        for command in ("up", "demo"):
            done = Installation(tmp_path).run(command, "--port", 0)
            assert (done.returncode, "already running" in done.stderr) == (1, True)
        sweep = ("import hosting.local.scratch as s", "with s.scratch_folder(home):")
        with killed_afterwards(tmp_path, *sweep):
            assert len(list(tmp_path.glob("tmp/*/*x"))) == 1
    with killed_afterwards(tmp_path, *sweep):
        assert [path.name for path in tmp_path.glob("tmp/*/*")] == ["lock"]


@pytest.mark.parametrize("name", [*KEYS, *PASSWORDS])
def test_a_lost_secret_is_named_and_never_made_again(template, tmp_path, name):
    (tmp_path / "postgres").mkdir()
    shutil.copytree(template / "secrets", tmp_path / "secrets")
    (tmp_path / "secrets" / name).write_text("")
    with pytest.raises(LocalError, match=f"secrets/{name}"), local_servers(tmp_path):
        pass
    assert (tmp_path / "secrets" / name).read_text() == ""


def test_a_backup_is_refused_at_once_without_the_secrets_folder(home, tmp_path):
    shutil.rmtree(home / "secrets")
    done = Installation(home).run("backup", tmp_path / "backup.tar")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert all(f"{home}/secrets/{name}" in done.stderr for name in [*KEYS, *PASSWORDS])
    assert not (any((home / "secrets").iterdir()) or (tmp_path / "backup.tar").exists())


def test_keys_are_not_made_again_for_a_database_elsewhere_that_has_records(
    transactional_db, dept, pytestconfig, settings, tmp_path
):
    name = settings.DATABASES["default"]["NAME"]
    url = pytestconfig.servers.app.replace("/mugbook?", f"/{name}?")
    done = Installation(tmp_path / "home", DATABASE_URL=url).run("sign_checkpoints")
    assert (done.returncode, "secrets/signing" in done.stderr) == (1, True)


def test_a_wrong_database_password_is_refused_at_once_and_can_be_replaced(home):
    write_secret(home, "database-owner", "wrong")
    with pytest.raises(LocalError, match="database-owner is not"), local_servers(home):
        pass
    replace_passwords(home)
    with local_servers(home) as servers:
        assert run(servers, "TABLE notes") == ["first"]
        psycopg.connect(servers.app).close()
        with pytest.raises(LocalError, match="Stop it first"):
            replace_passwords(home)
