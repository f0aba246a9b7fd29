"""A private PostgreSQL and Valkey on unix sockets, shared by the commands of one installation."""

import fcntl
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg
from psycopg import sql

from hosting.local.home import LocalError, is_root, locked, prepare_home, read_secret
from hosting.local.programs import programs_folder

OWNER_ROLE = "mugbook_owner"
APP_ROLE = "mugbook_app"
POSTGRES_SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "shared_buffers": "512MB",
    "work_mem": "32MB",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    "jit": "off",
    # A failed statement's text and detail would put personal data in the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


class Servers:
    """The two servers of one home folder, and the URLs that reach them."""

    def __init__(self, home: Path, *, database: bool, broker: bool) -> None:
        self.home = home
        self._database = database
        self._broker = broker
        self._data = home / "postgres"
        self._children: list[subprocess.Popen[bytes]] = []
        self._sockets = self._socket_folder()

    @property
    def owner(self) -> str:
        """For migrations."""
        return self._database_url(OWNER_ROLE, "database-owner", "mugbook")

    @property
    def app(self) -> str:
        """For everything else: this role cannot change or remove an event."""
        return self._database_url(APP_ROLE, "database-app", "mugbook")

    @property
    def redis(self) -> str:
        return f"redis+socket://:{read_secret(self.home, 'broker')}@{self._sockets}/valkey.sock"

    def start(self) -> None:
        """Start whichever server does not answer."""
        self._children = [child for child in self._children if child.poll() is None]
        if self._database and not _answers(self._sockets / ".s.PGSQL.5432"):
            self._start_postgres()
        if self._broker and not _answers(self._sockets / "valkey.sock"):
            self._start_valkey()

    def revive(self) -> None:
        with locked(self.home / "run/servers.lock"):
            self.start()

    def stop(self) -> None:
        for address, pid_file in (
            (self._sockets / "valkey.sock", self._sockets / "valkey.pid"),
            (self._sockets / ".s.PGSQL.5432", self._data / "postmaster.pid"),
        ):
            # A pid file alone may be stale, and name some other program's process.
            if _answers(address):
                os.kill(int(pid_file.read_text().split()[0]), signal.SIGINT)
                _wait_for(lambda file=pid_file: not file.exists())  # type: ignore[misc]
        for child in self._children:
            child.wait()
        shutil.rmtree(self._sockets, ignore_errors=True)

    def _database_url(self, role: str, secret: str, database: str) -> str:
        password = read_secret(self.home, secret)
        return f"postgresql://{role}:{password}@/{database}?host={self._sockets}&port=5432"

    def _socket_folder(self) -> Path:
        """A socket's path must stay under 107 bytes, which a home folder may not allow."""
        link = self.home / "run/sockets"
        folder = link.resolve()
        if folder.is_dir() and folder.stat().st_uid == _account().get("user", os.geteuid()):
            return folder
        folder = Path(tempfile.mkdtemp(prefix="mugbook-", dir="/tmp")).resolve()
        _hand_over(folder)
        link.unlink(missing_ok=True)
        link.symlink_to(folder)
        return folder

    def _start_postgres(self) -> None:
        if not self._data.exists():
            self._create_cluster()
        options = POSTGRES_SETTINGS | {"unix_socket_directories": str(self._sockets)}
        arguments = [f"--{name}={value}" for name, value in options.items()]
        process = self._spawn("postgres", ["-D", _seen_by_server(self._data), *arguments])
        maintenance = self._database_url(OWNER_ROLE, "database-owner", "postgres")
        self._await(process, "postgres", lambda: _accepts(maintenance))
        with psycopg.connect(maintenance, autocommit=True) as connection:
            if not connection.execute("SELECT FROM pg_roles WHERE rolname=%s", [APP_ROLE]).rowcount:
                connection.execute(
                    sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}").format(
                        sql.Identifier(APP_ROLE), read_secret(self.home, "database-app")
                    )
                )
            if not connection.execute("SELECT FROM pg_database WHERE datname='mugbook'").rowcount:
                connection.execute("CREATE DATABASE mugbook")

    def _create_cluster(self) -> None:
        # Built aside and renamed, so that an interrupted first start leaves no half cluster.
        draft = self.home / "postgres.new"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        password = self._sockets / "password"
        password.write_text(read_secret(self.home, "database-owner"))
        _hand_over(draft)
        _hand_over(password)
        arguments = [
            *("-D", _seen_by_server(draft), "-U", OWNER_ROLE, f"--pwfile={password}"),
            *("--auth=scram-sha-256", "--encoding=UTF8", "--data-checksums", "--locale=C"),
            *("--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
        ]
        failed = self._spawn("initdb", arguments, folder=draft).wait()
        password.unlink()
        if failed:
            raise self._failure("initdb")
        draft.rename(self._data)

    def _start_valkey(self) -> None:
        # Nothing is saved to disk: the broker holds nothing that PostgreSQL cannot rebuild.
        (self._sockets / "valkey.conf").write_text(
            f'port 0\nsave ""\nunixsocket {self._sockets}/valkey.sock\nunixsocketperm 700\n'
            f"pidfile {self._sockets}/valkey.pid\n"
            f"requirepass {read_secret(self.home, 'broker')}\n"
        )
        _hand_over(self._sockets / "valkey.conf")
        process = self._spawn("valkey-server", ["valkey.conf"], folder=self._sockets)
        self._await(process, "valkey-server", lambda: _answers(self._sockets / "valkey.sock"))

    def _spawn(
        self, program: str, arguments: list[str], folder: Path | None = None
    ) -> subprocess.Popen[bytes]:
        with (self.home / f"logs/{program}.log").open("ab") as log:
            process = subprocess.Popen(
                [programs_folder() / program, *arguments],
                cwd=folder or self._data,
                env={"PATH": os.defpath, "LC_ALL": "C"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Ctrl-C must reach the command first, so that it can stop things in order.
                start_new_session=True,
                **_account(),
            )
        self._children.append(process)
        return process

    def _await(
        self, process: subprocess.Popen[bytes], program: str, ready: Callable[[], bool]
    ) -> None:
        if not _wait_for(lambda: process.poll() is not None or ready()) or process.poll():
            raise self._failure(program)

    def _failure(self, program: str) -> LocalError:
        return LocalError(f"{program} did not start. See {self.home}/logs/{program}.log.")


@contextmanager
def local_servers(home: Path, *, database: bool = True, broker: bool = True) -> Iterator[Servers]:
    """Use the installation's servers. The first user starts them and the last one stops them."""
    prepare_home(home)
    with (home / "run/users.lock").open("a") as users:
        servers = None
        try:
            with locked(home / "run/servers.lock"):
                fcntl.flock(users, fcntl.LOCK_SH)
                servers = Servers(home, database=database, broker=broker)
                servers.start()
            yield servers
        finally:
            with locked(home / "run/servers.lock"), suppress(BlockingIOError):
                fcntl.flock(users, fcntl.LOCK_UN)
                fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if servers:
                    servers.stop()
                fcntl.flock(users, fcntl.LOCK_UN)


def _account() -> dict[str, Any]:
    """Popen's arguments for dropping root, which PostgreSQL refuses to run as."""
    if not is_root():
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _hand_over(path: Path) -> None:
    if account := _account():
        os.chown(path, account["user"], account["group"])


def _seen_by_server(folder: Path) -> str:
    """The server starts inside `folder`, but once it drops root it cannot walk down to it."""
    return "/proc/self/cwd" if is_root() and Path("/proc/self").exists() else str(folder)


def _answers(address: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(address)) == 0


def _accepts(url: str) -> bool:
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True


def _wait_for(condition: Callable[[], bool], seconds: float = 120) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
