import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.conf import settings as django_settings
from django.db import connection, transaction
from django.test import TransactionTestCase
from playwright.sync_api import sync_playwright

from hosting import health
from hosting.local import processes
from retrieval import searches
from tests.support.drivers import DepartmentDriver
from tests.support.installation import ROOT, Installation, wait_for
from tests.support.scenarios import CaseScenario
from tests.support.tampering import sql, triggers_off
from tests.support.world import build_world

MOST_DEAD_BYTES = 1_000_000


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup):
    """Django empties the tables after a transactional test, which the ledger would refuse."""
    TransactionTestCase._fixture_teardown = lambda _: empty_tables()


def filled_by_tests():
    filled_by_migrate = {"auth_permission", "django_content_type"}
    return set(connection.introspection.django_table_names()) - filled_by_migrate


def empty_tables():
    """Deleting a few rows is far quicker than truncating."""
    with triggers_off(), transaction.atomic():
        sql("; ".join(f"DELETE FROM {table}" for table in filled_by_tests()))


@pytest.fixture(scope="module")
def compact_tables(django_db_setup, django_db_blocker):
    """Autovacuum is off, so the dead rows of earlier files are cleared here once they add up."""
    with django_db_blocker.unblock():
        if sql("SELECT pg_relation_size('ledger_event')")[0][0] > MOST_DEAD_BYTES:
            with triggers_off():
                sql(f"TRUNCATE {', '.join(filled_by_tests())}")


@pytest.fixture
def db(compact_tables, db):
    pass


@pytest.fixture(autouse=True)
def fresh_process_state(settings, tmp_path, monkeypatch):
    settings.LEDGER_CHECKPOINTS = tmp_path / "checkpoints"
    monkeypatch.setattr(searches, "_resting_until", 0.0)


@pytest.fixture
def dept(db):
    return DepartmentDriver()


@pytest.fixture
def viewer(dept):
    """A witness about to begin, in a gallery of thirty."""
    dept.fill(30)
    return dept.start_session()


@pytest.fixture(scope="module")
def module_world(compact_tables, django_db_blocker):
    """Built once for a file, in a transaction that each of its later tests runs inside."""
    with django_db_blocker.unblock(), transaction.atomic():
        yield build_world()
        transaction.set_rollback(True)


@pytest.fixture
def world(module_world, db):
    module_world.department.refresh_from_db()
    return module_world


@pytest.fixture
def scenario(dept):
    return CaseScenario(dept)


@pytest.fixture
def shared_data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not beside this checkout")
    return folder


@pytest.fixture
def start_processes(transactional_db, pytestconfig, monkeypatch):
    """Runs real Celery processes against the test database, under the application's role."""
    name = connection.settings_dict["NAME"]
    monkeypatch.setenv("DATABASE_URL", pytestconfig.servers.app.replace("/mugbook?", f"/{name}?"))

    @contextmanager
    def start(*children):
        with processes.running(Path(django_settings.HOME), children):
            if any(child.name == "ranking" for child in children):
                wait_for(lambda: not health.queue_problem())
            yield children

    return start


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """`mugbook demo`, really running, with a small gallery."""
    installation = Installation(tmp_path_factory.mktemp("demo") / "home", MUGBOOK_DEMO_PEOPLE="120")
    with installation.serving("demo") as site:
        site.installation = installation
        yield site


@pytest.fixture(scope="module")
def chromium():
    """Not for the whole run: while Playwright's event loop is open, `asyncio.run` refuses."""
    program = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not program:
        (pytest.fail if os.environ.get("MUGBOOK_REQUIRE_BROWSER") else pytest.skip)(
            "Chromium is not on PATH"
        )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def device(chromium):
    """Opens a separate browser for each call. A script error or blocked resource fails the test."""
    contexts, problems = [], []

    def open_device(width=1280, height=900, **options):
        contexts.append(
            chromium.new_context(viewport={"width": width, "height": height}, **options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", problems.append)
        page.on(
            "console",
            lambda line: "Content Security Policy" in line.text and problems.append(line.text),
        )
        return page

    yield open_device
    for context in contexts:
        context.close()
    assert not problems
