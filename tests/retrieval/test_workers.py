"""With a real broker and a real worker, alive, dead and frozen."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.conf import settings

from hosting import health
from hosting.local import processes
from messaging import broker
from mugshots.operations.codings import record_coding
from retrieval import searches
from tests.retrieval.test_searches import search
from tests.support.drivers import DepartmentDriver, look
from tests.support.installation import wait_for


@dataclass
class Running:
    dept: DepartmentDriver
    worker: processes.Process
    order: tuple

    def ranked_by_worker(self):
        searches._resting_until = 0
        result = search(self.dept, look(2, 4, 1))
        assert result.photos == self.order
        return result.by_worker


@pytest.fixture
def running(start_processes):
    dept = DepartmentDriver()
    dept.fill(15)
    with start_processes(processes.ranking_worker()) as (worker,):
        wait_for(lambda: search(dept).by_worker)
        yield Running(dept, worker, search(dept, look(2, 4, 1)).photos)


def broker_pid():
    return int(Path(settings.HOME, "run/sockets/valkey.pid").read_text())


def test_a_worker_counts_a_coding_saved_a_moment_ago_and_its_death_changes_no_order(
    running, client
):
    photo = running.dept.book()
    record_coding(running.dept.system, photo=photo.id, values=look(2, 4, 1, 5, 5, 5))
    result = search(running.dept, look(2, 4, 1, 5, 5, 5))
    assert (result.by_worker, result.photos[0]) == (True, photo.position)
    assert client.get("/healthz").status_code == 200

    running.order = search(running.dept, look(2, 4, 1)).photos
    running.worker.popen.kill()
    assert not running.ranked_by_worker()
    response = client.get("/healthz")
    assert (response.status_code, response.json()["failing"]) == (503, ["ranking worker"])


def test_a_task_that_fails_gives_no_answer_and_the_worker_goes_on(running):
    with pytest.raises(broker.WorkerSilent):
        broker.call("retrieval.serve", {"kind": "rank"}, seconds=30)
    assert running.ranked_by_worker()


def test_a_frozen_or_dead_broker_changes_no_order_and_the_worker_returns_with_it(
    running, pytestconfig
):
    pid = broker_pid()
    os.kill(pid, signal.SIGSTOP)
    try:
        assert not running.ranked_by_worker()
    finally:
        os.kill(pid, signal.SIGKILL)
    try:
        assert not running.ranked_by_worker()
        assert health.failing_parts() == ["broker"]
    finally:
        pytestconfig.servers.revive()
    assert wait_for(running.ranked_by_worker)
