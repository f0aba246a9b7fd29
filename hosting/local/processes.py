"""The web server, workers and scheduler as child processes."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

STOP_SECONDS = 8
# It joins a child's process group, and ends the group when its input closes, as that does even
# if this process is killed. So nothing is orphaned, and no process id has to be remembered.
_GUARD = ["/bin/sh", "-c", "read _; kill -s KILL 0"]


@dataclass
class Process:
    name: str
    module_and_arguments: Sequence[str]
    inherits: Sequence[int] = ()
    popen: subprocess.Popen[bytes] | None = None
    guard: subprocess.Popen[bytes] | None = None

    def start(self, home: Path) -> None:
        with (home / f"logs/{self.name}.log").open("ab") as log:
            self.popen = subprocess.Popen(
                self._command,
                env=_environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=self.inherits,
                # Ctrl-C must reach this process alone, so that it can stop things in order.
                process_group=0,
            )
            self.guard = subprocess.Popen(
                _GUARD, stdin=subprocess.PIPE, stdout=log, stderr=log, process_group=self.popen.pid
            )

    def take_over(self) -> None:
        """Replace this process, so that signals and the exit status are the server's own."""
        os.execve(sys.executable, self._command, _environment())

    @property
    def _command(self) -> list[str]:
        # -P: a folder named `config` in the working directory must not be imported.
        return [sys.executable, "-P", "-m", *self.module_and_arguments]

    @property
    def running(self) -> bool:
        if not (self.popen and self.guard):
            return False
        # Left unreaped, a dead guard still keeps the group's id from going to a stranger.
        unguarded = os.waitid(os.P_PID, self.guard.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        return self.popen.poll() is None and not unguarded

    def ask_to_stop(self) -> None:
        if self.popen:
            self.popen.terminate()

    def reap(self) -> None:
        """Wait for the process, then end whatever is left of its group."""
        if self.popen and self.guard:
            with suppress(subprocess.TimeoutExpired):
                self.popen.wait(STOP_SECONDS)
            os.killpg(self.popen.pid, signal.SIGKILL)
            self.popen.wait()
            self.guard.communicate()
            self.guard = None


def web(address: str, inherits: Sequence[int] = ()) -> Process:
    options = ["--config=python:config.gunicorn", f"--bind={address}"]
    return Process("web", ["gunicorn", *options, "config.wsgi"], inherits)


def ranking_worker() -> Process:
    # One process holds one copy of each matrix; more capacity is more workers.
    # Each worker imports only its own tasks, which leaves this one's memory for the matrix.
    return _worker("ranking", "--pool=solo", "--include=retrieval.tasks")


def job_worker() -> Process:
    apps = ("hosting", "orders", "analytics", "retrieval", "feed", "mugshots", "ledger")
    tasks = ",".join(f"{app}.tasks" for app in apps)
    return _worker("jobs", "--pool=prefork", "--concurrency=2", f"--include={tasks}")


def photo_worker() -> Process:
    return _worker("photos", "--pool=solo", "--include=photo_model.tasks")


def beat(home: Path) -> Process:
    return Process("beat", [*_CELERY, "beat", f"--schedule={home}/run/beat", "--loglevel=WARNING"])


@contextmanager
def running(home: Path, processes: Sequence[Process]) -> Iterator[None]:
    try:
        for process in processes:
            process.start(home)
        yield
    finally:
        for process in processes:
            process.ask_to_stop()
        for process in processes:
            process.reap()


_CELERY = ["celery", "--app=config.celery"]


def _worker(queue: str, *options: str) -> Process:
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    name = f"--hostname={queue}-{os.getpid()}@%h"
    return Process(queue, [*_CELERY, "worker", f"--queues={queue}", name, *quiet, *options])


def _environment() -> dict[str, str]:
    """Children run this very copy of Mugbook, whether or not it is installed."""
    folders = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    # Requests are the unit of parallel work. BLAS threads would only fight them for cores.
    return {"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONPATH": os.pathsep.join(folders)}
