"""Every test run gets its own real PostgreSQL and Valkey, started as an installation's are."""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import django
import pytest
from django.conf import settings

from hosting.local.servers import APP_ROLE, local_servers


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if config.getoption("dist", "no") != "no" and not hasattr(config, "workerinput"):
        # Each of xdist's workers starts its own, and must not inherit this process's settings.
        return
    stack = ExitStack()
    config.add_cleanup(stack.close)
    home = Path(stack.enter_context(TemporaryDirectory(prefix="mugbook-tests-")))
    config.servers = servers = stack.enter_context(local_servers(home))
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
