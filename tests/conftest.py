"""Every test run gets its own real PostgreSQL and Valkey, started as an installation's are."""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import psycopg
import pytest
from django.conf import settings

from hosting.local.servers import APP_ROLE, local_servers

# Each worker has servers of its own, and some start a browser and an installation too.
MOST_WORKERS = 8
# Long files start first, so that no worker is left alone with one at the end.
LONGEST_FIRST = ("hosting", "web", "releases", "browser", "demo", "studies", "photo_model")


def pytest_xdist_auto_num_workers(config):
    """A file is never split between workers, so starting more than there are files is a waste."""
    paths = {Path(argument.partition("::")[0]) for argument in config.args}
    files = len(paths) if all(path.is_file() for path in paths) else MOST_WORKERS
    workers = min(files, len(os.sched_getaffinity(0)), MOST_WORKERS)
    return workers if workers > 1 else 0


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    ranks = {folder: rank for rank, folder in enumerate(LONGEST_FIRST)}
    items.sort(key=lambda item: (ranks.get(item.path.parent.name, len(ranks)), item.path))


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if config.getoption("dist", "no") != "no" and not hasattr(config, "workerinput"):
        # Each of xdist's workers starts its own, and must not inherit this process's settings.
        return
    stack = ExitStack()
    config.add_cleanup(stack.close)
    home = Path(stack.enter_context(TemporaryDirectory(prefix="mugbook-tests-")))
    config.servers = servers = stack.enter_context(local_servers(home))
    tune_for_tests(servers)
    os.environ.pop("MUGBOOK_DEMO", None)
    os.environ.update(
        DJANGO_SETTINGS_MODULE="config.settings",
        MUGBOOK_HOME=str(home),
        DATABASE_URL=servers.owner,
        DATABASE_APP_ROLE=APP_ROLE,
        REDIS_URL=servers.redis,
        # Playwright keeps an event loop open in the test's thread.
        DJANGO_ALLOW_ASYNC_UNSAFE="true",
    )
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    django.setup()
    config.pluginmanager.import_plugin("tests.support.fixtures")
    config.pluginmanager.import_plugin("tests.support.photo_models")


def tune_for_tests(servers):
    """Nothing here has to survive a power cut. The installations that tests start are untouched.

    Autovacuum cannot see a test's uncommitted rows. It would tell the planner that every table
    is empty, and joins would then take seconds.
    """
    os.fsync = lambda descriptor: None
    with psycopg.connect(servers.owner, autocommit=True) as database:
        for setting in ("fsync", "synchronous_commit", "full_page_writes", "autovacuum"):
            database.execute(f"ALTER SYSTEM SET {setting} = off")
        database.execute("SELECT pg_reload_conf()")
