"""The `mugbook` command: Django's command line, with local servers started around it."""

import os
import signal
import sys
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path

import django
import psycopg
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError, connections

from hosting.local import schema
from hosting.local.home import (
    KEYS,
    LocalError,
    home_folder,
    only_one_up,
    prepare_home,
    provide_secrets,
    read_secret,
    secrets_in_use,
)
from hosting.local.scratch import scratch_folder
from hosting.local.servers import APP_ROLE, Servers, local_servers

SERVERLESS = {
    "evaluate",
    "simulate",
    "paper_tables",
    "check_roster",
    "read_statements",
    "lineup_stats",
    "verify_pack",
    "new_passwords",
    "help",
    "version",
}
SERVING = ("up", "demo")
PRODUCTION = "config.production"
HELP_FLAGS = {"-h", "--help", "--version"}

# The servers of this run, if they are local, so that `up` can restart one that dies.
servers: Servers | None = None


def main() -> None:
    if os.environ.get("DJANGO_SETTINGS_MODULE") != PRODUCTION:
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    arguments = ["mugbook", *sys.argv[1:]]
    command = arguments[1] if len(arguments) > 1 else "help"
    # Unwind on these too, so that what was started is stopped.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        with ExitStack() as stack:
            if command not in SERVERLESS and not HELP_FLAGS.intersection(arguments):
                _connect(stack, command)
            execute_from_command_line(arguments)
    except (LocalError, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except (OperationalError, psycopg.OperationalError) as error:
        sys.exit(f"The database did not answer: {str(error).splitlines()[0]}")


def _connect(stack: ExitStack, command: str) -> None:
    global servers
    home = home_folder()
    production = os.environ["DJANGO_SETTINGS_MODULE"] == PRODUCTION
    prepare_home(home)
    if command in SERVING:
        stack.enter_context(only_one_up(home))
    stack.enter_context(scratch_folder(home))
    keys = [] if production else _keys_wanted(home, command)
    own_database = not production and not os.environ.get("DATABASE_URL")
    own_broker = not production and not os.environ.get("REDIS_URL")
    if not own_database and not all(read_secret(home, key) for key in keys):
        used = KEYS if _holds_records(os.environ["DATABASE_URL"]) else secrets_in_use(home)
        provide_secrets(home, keys, in_use=used)
    if own_database or own_broker:
        servers = stack.enter_context(
            local_servers(home, database=own_database, broker=own_broker, keys=keys)
        )
        if own_broker:
            os.environ["REDIS_URL"] = servers.redis
        if own_database:
            os.environ["DATABASE_URL"] = servers.app
            os.environ["DATABASE_OWNER_URL"] = servers.owner
            os.environ["DATABASE_APP_ROLE"] = APP_ROLE
    # Taken out of the environment, so that the web server and workers never hold it.
    owner = os.environ.pop("DATABASE_OWNER_URL", os.environ.get("DATABASE_URL", ""))
    if command in ("migrate", "restore"):
        os.environ["DATABASE_URL"] = owner
    if command == "demo":
        os.environ["MUGBOOK_DEMO"] = "true"
        # Idle BLAS threads would spin on small matrices while the portraits need the cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    django.setup()
    stack.callback(connections.close_all)
    # `restore` brings a key of its own.
    if command != "restore":
        _check_signing_key(home, command)
    if command not in get_commands() or command in schema.COMMANDS or schema.is_current():
        return
    if not own_database and command not in SERVING:
        raise LocalError("The database is not up to date. Run `mugbook migrate` first.")
    schema.migrate(home, owner)


def _keys_wanted(home: Path, command: str) -> list[str]:
    if command == "restore" and secrets_in_use(home):
        return []
    return [key for key, variable in KEYS.items() if not os.environ.get(variable)]


def _holds_records(database: str) -> bool:
    with psycopg.connect(database) as connection, suppress(psycopg.errors.UndefinedTable):
        return bool(connection.execute("SELECT FROM ledger_chain LIMIT 1").rowcount)
    return False


def _check_signing_key(home: Path, command: str) -> None:
    """What another key signed could never be verified, nor a backup of it restored."""
    # It has models, so it can be imported only once Django is set up.
    checkpoints = import_module("ledger.checkpoints")
    # `verify_ledger` names the first checkpoint that fails, since they may have been forged.
    if not (checkpoints.has_key() and (command == "verify_ledger" or checkpoints.key_fits())):
        variable = KEYS["signing"]
        source = variable if os.environ.get(variable) else home / "secrets/signing"
        raise LocalError(
            f"{source} is not the key that signed the checkpoints in {home}. "
            "A backup holds the right one: tar -xOf BACKUP keys/signing"
        )
