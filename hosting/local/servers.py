"""A private PostgreSQL and Valkey on unix sockets, shared by the commands of one installation."""

import fcntl
import os
import shutil
import signal
import subprocess
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import psycopg
from psycopg import sql

from hosting.local import daemons
from hosting.local.daemons import OWN_FOLDER
from hosting.local.home import (
    KEYS,
    NEW_PASSWORDS,
    PASSWORDS,
    LocalError,
    locked,
    new_secret,
    prepare_home,
    provide_secrets,
    read_secret,
    secrets_in_use,
    write_secret,
)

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
POSTGRES, VALKEY = "postgres", "valkey-server"
_SOCKETS = {POSTGRES: ".s.PGSQL.5432", VALKEY: "valkey.sock"}
# Seconds. A server opens its socket at once, and may then need minutes to recover from a crash.
SOCKET_PATIENCE, PATIENCE = 10, 120


class Servers:
    """The two servers of one home folder, and the URLs that reach them."""

    def __init__(self, home: Path, descriptor: int, *, database: bool, broker: bool) -> None:
        """`descriptor` is the open home folder. The URLs work for as long as it stays open."""
        self.home = home
        # A socket's path must stay under 107 bytes, which the home's own may not allow. And this
        # one leads to the same folder even if that is moved.
        self._root = Path("/proc/self").resolve() / f"fd/{descriptor}"
        self._data, self._sockets = self._root / "postgres", self._root / "run/sockets"
        self._folders = {POSTGRES: self._data, VALKEY: self._sockets}
        self._wanted = [POSTGRES] * database + [VALKEY] * broker
        self._passwords = {name: read_secret(home, name) for name in PASSWORDS}
        self._children: list[subprocess.Popen[bytes]] = []
        # Earlier releases kept a link here, to a folder that a copy of the home would share.
        if self._sockets.is_symlink():
            self._sockets.unlink()
        self._sockets.mkdir(mode=0o700, exist_ok=True)
        daemons.hand_over(self._sockets)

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
        return f"redis+socket://:{self._passwords['broker']}@{self._address(VALKEY)}"

    def start(self) -> None:
        """Start whichever server is not running, and wait until it serves."""
        if POSTGRES in self._wanted and not self._data.exists():
            self._create_cluster()
        for program in self._wanted:
            self._await(program)
        if POSTGRES in self._wanted:
            self._create_database()

    def revive(self) -> list[str]:
        """Start whichever server has died, without waiting for it. Returns their names."""
        self._children = [child for child in self._children if child.poll() is None]
        with locked(self._root / "run/servers.lock"):
            return [program for program in self._wanted if self._launch(program)]

    def stop(self) -> None:
        for program, folder in self._folders.items():
            pid = daemons.listener(self._address(program))
            if pid and daemons.in_use(folder):
                os.kill(pid, signal.SIGINT)
                daemons.wait_until_free(folder, PATIENCE)
        for child in self._children:
            # It still runs if its socket was deleted.
            child.send_signal(signal.SIGINT)
            child.wait()

    def replace_passwords(self) -> None:
        """For stopped servers. PostgreSQL asks for no password in its single-user mode."""
        new = {name: new_secret() for name in PASSWORDS}
        statements = (
            f"ALTER ROLE {OWNER_ROLE} PASSWORD '{new['database-owner']}'\n"
            f"ALTER ROLE {APP_ROLE} PASSWORD '{new['database-app']}'\n"
        )
        if self._data.exists():
            with daemons.claimed(self._data) as claim:
                if claim is None:
                    raise self._silent(POSTGRES)
                arguments = ["--single", *self._postgres_arguments(), "postgres"]
                if self._spawn(POSTGRES, arguments, self._data, [claim], statements).wait():
                    raise self._failure(POSTGRES)
        for name, password in new.items():
            write_secret(self.home, name, password)

    def _address(self, program: str) -> Path:
        return self._sockets / _SOCKETS[program]

    def _database_url(self, role: str, secret: str, database: str) -> str:
        password = self._passwords[secret]
        return f"postgresql://{role}:{password}@/{database}?host={self._sockets}&port=5432"

    def _await(self, program: str) -> None:
        """A killed command may have left it running, starting or stopping."""
        began, launched = time.monotonic(), False
        while True:
            if launched and not daemons.in_use(self._folders[program]):
                raise self._failure(program)
            launched = launched or self._launch(program)
            listens = daemons.listener(self._address(program)) is not None
            if listens and (program == VALKEY or self._accepts()):
                return
            if time.monotonic() - began > (PATIENCE if listens or launched else SOCKET_PATIENCE):
                raise self._silent(program)
            time.sleep(0.02)

    def _launch(self, program: str) -> bool:
        """False if any process of it is still alive."""
        with daemons.claimed(self._folders[program]) as claim:
            if claim is None:
                return False
            if daemons.listener(self._address(program)) is not None:
                raise LocalError(f"{self.home} is linked to the files of a running installation.")
            (self._launch_postgres if program == POSTGRES else self._launch_valkey)(claim)
        return True

    def _launch_postgres(self, claim: int) -> None:
        with daemons.opened(self._sockets) as sockets:
            address = f"--unix_socket_directories=/proc/self/fd/{sockets}"
            arguments = [*self._postgres_arguments(), address]
            self._spawn(POSTGRES, arguments, self._data, [claim, sockets])

    def _postgres_arguments(self) -> list[str]:
        """Also clears the way: PostgreSQL would not start while a stale id is any process's."""
        pid_file = self._data / "postmaster.pid"
        with suppress(OSError, ValueError, IndexError):
            pid = int(pid_file.read_text().split()[0])
            in_folder = Path(f"/proc/{pid}/cwd").samefile(self._data)
            if in_folder and Path(f"/proc/{pid}/comm").read_text().strip() == POSTGRES:
                raise LocalError(
                    f"PostgreSQL already runs in {self.home}, as process {pid}, and this version "
                    "of Mugbook did not start it. Stop it, or whatever started it, first."
                )
        pid_file.unlink(missing_ok=True)
        Path(f"{self._address(POSTGRES)}.lock").unlink(missing_ok=True)
        daemons.hand_over(self._data)
        return ["-D", OWN_FOLDER, *(f"--{key}={each}" for key, each in POSTGRES_SETTINGS.items())]

    def _launch_valkey(self, claim: int) -> None:
        # Nothing is saved to disk: the broker holds nothing that PostgreSQL cannot rebuild.
        settings = (
            f'port 0\nsave ""\nunixsocket {_SOCKETS[VALKEY]}\nunixsocketperm 700\n'
            f"pidfile valkey.pid\nrequirepass {self._passwords['broker']}\n"
        )
        self._spawn(VALKEY, ["-"], self._sockets, [claim], settings)

    def _accepts(self) -> bool:
        try:
            self._maintenance().close()
        except psycopg.OperationalError as error:
            if "password authentication failed" in str(error):
                raise LocalError(
                    f"{self.home}/secrets/database-owner is not this database's password. "
                    f"{NEW_PASSWORDS}"
                ) from error
            return False
        return True

    def _maintenance(self) -> psycopg.Connection:
        url = self._database_url(OWNER_ROLE, "database-owner", "postgres")
        return psycopg.connect(url, autocommit=True)

    def _create_database(self) -> None:
        with self._maintenance() as connection:
            if not connection.execute("SELECT FROM pg_roles WHERE rolname=%s", [APP_ROLE]).rowcount:
                connection.execute(
                    sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}").format(
                        sql.Identifier(APP_ROLE), self._passwords["database-app"]
                    )
                )
            if not connection.execute("SELECT FROM pg_database WHERE datname='mugbook'").rowcount:
                connection.execute("CREATE DATABASE mugbook")

    def _create_cluster(self) -> None:
        # Built aside and renamed, so that an interrupted first start leaves no half cluster.
        draft = self._root / "postgres.new"
        if draft.exists():
            daemons.wait_until_free(draft, PATIENCE)
            shutil.rmtree(draft)
        draft.mkdir(mode=0o700)
        daemons.hand_over(draft)
        with daemons.claimed(draft) as claim, TemporaryFile("w", dir=self._root) as password:
            assert claim is not None
            print(self._passwords["database-owner"], file=password, flush=True)
            readable = f"/proc/self/fd/{password.fileno()}"
            daemons.hand_over(Path(readable))
            arguments = [
                *("-D", OWN_FOLDER, "-U", OWNER_ROLE, f"--pwfile={readable}"),
                *("--auth=scram-sha-256", "--encoding=UTF8", "--data-checksums", "--locale=C"),
                *("--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
            ]
            if self._spawn("initdb", arguments, draft, [claim, password.fileno()]).wait():
                raise self._failure("initdb")
        draft.rename(self._data)

    def _spawn(
        self, program: str, arguments: list[str], folder: Path, inherits: list[int], text: str = ""
    ) -> subprocess.Popen[bytes]:
        logs = self._root / "logs"
        process = daemons.spawn(
            program, arguments, folder=folder, logs=logs, inherits=inherits, secret_input=text
        )
        self._children.append(process)
        return process

    def _failure(self, program: str) -> LocalError:
        return LocalError(f"{program} did not start. See {self.home}/logs/{program}.log.")

    def _silent(self, program: str) -> LocalError:
        return LocalError(
            f"{program} is running in {self._folders[program].resolve()}, but does not answer in "
            f"{self.home}/run/sockets. Stop whatever started it first."
        )


@contextmanager
def local_servers(
    home: Path, *, database: bool = True, broker: bool = True, keys: Collection[str] = KEYS.keys()
) -> Iterator[Servers]:
    """Use the installation's servers. The first user starts them and the last one stops them.

    `keys` are the ones that must be in the home folder, beside the passwords.
    """
    prepare_home(home)
    provide_secrets(home, [*keys, *PASSWORDS], in_use=secrets_in_use(home))
    with _shared(home, database=database, broker=broker) as (servers, turn, users):
        try:
            fcntl.flock(users, fcntl.LOCK_SH)
            servers.start()
            fcntl.flock(turn, fcntl.LOCK_UN)
            yield servers
        finally:
            fcntl.flock(turn, fcntl.LOCK_EX)
            if _alone(users):
                servers.stop()


def replace_passwords(home: Path) -> None:
    prepare_home(home)
    with _shared(home, database=True, broker=True) as (servers, _, users):
        if not _alone(users):
            raise LocalError(f"Mugbook is running from {home}. Stop it first.")
        servers.stop()
        servers.replace_passwords()


@contextmanager
def _shared(home: Path, **wanted: bool) -> Iterator[tuple[Servers, IO[str], IO[str]]]:
    """The servers, the lock to start or stop them, already held, and the lock of their users."""
    with (
        daemons.opened(home) as descriptor,
        (home / "run/servers.lock").open("a") as turn,
        (home / "run/users.lock").open("a") as users,
    ):
        fcntl.flock(turn, fcntl.LOCK_EX)
        try:
            yield Servers(home, descriptor, **wanted), turn, users
        finally:
            # Closing would not release them while a forked child lives.
            fcntl.flock(users, fcntl.LOCK_UN)
            fcntl.flock(turn, fcntl.LOCK_UN)


def _alone(users: IO[str]) -> bool:
    try:
        fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
