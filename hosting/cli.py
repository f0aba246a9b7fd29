"""The `mugbook` command: Django's command line, with local servers started around it."""

import os
import signal
import sys
from contextlib import ExitStack

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError, connections

from hosting.local import schema
from hosting.local.home import LocalError, home_folder, prepare_home
from hosting.local.servers import APP_ROLE, Servers, local_servers

SERVERLESS = {
    "evaluate",
    "simulate",
    "paper_tables",
    "check_roster",
    "read_statements",
    "lineup_stats",
    "verify_pack",
    "help",
    "version",
}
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
    except OperationalError as error:
        sys.exit(f"The database did not answer: {str(error).splitlines()[0]}")


def _connect(stack: ExitStack, command: str) -> None:
    global servers
    home = home_folder()
    production = os.environ["DJANGO_SETTINGS_MODULE"] == PRODUCTION
    prepare_home(home, generate_secrets=not production)
    own_database = not production and not os.environ.get("DATABASE_URL")
    own_broker = not production and not os.environ.get("REDIS_URL")
    if own_database or own_broker:
        servers = stack.enter_context(local_servers(home, database=own_database, broker=own_broker))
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
    if command not in get_commands() or command in schema.COMMANDS or schema.is_current():
        return
    if not own_database and command not in ("up", "demo"):
        raise LocalError("The database is not up to date. Run `mugbook migrate` first.")
    schema.migrate(home, owner)
