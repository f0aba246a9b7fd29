"""Bringing the database up to date, as its owner rather than the application's role."""

from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from environ import Env

from hosting.local.home import locked

# These must be able to see a database that is not up to date.
COMMANDS = {
    "migrate",
    "makemigrations",
    "showmigrations",
    "sqlmigrate",
    "check",
    "spectacular",
    "restore",
}


def is_current() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def migrate(home: Path, owner_url: str) -> None:
    owner = Env.db_url_config(owner_url)
    application = dict(connection.settings_dict)
    connection.close()
    connection.settings_dict.update(USER=owner["USER"], PASSWORD=owner["PASSWORD"])
    try:
        with locked(home / "run/migrate.lock"):
            call_command("migrate", verbosity=0)
    finally:
        connection.close()
        connection.settings_dict.update(application)
