"""What every benchmark shares: a throw-away installation, and fair timing."""

import logging
import os
import resource
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django
from django.db import connections

from hosting.local import schema
from hosting.local.servers import APP_ROLE, Servers, local_servers


@contextmanager
def installation(keep: Path | None = None) -> Iterator[Servers]:
    """Real servers, migrated, with Django set up. Import anything with models only inside it."""
    with ExitStack() as stack:
        folder = str(keep or stack.enter_context(TemporaryDirectory(prefix="mugbook-benchmark-")))
        servers = stack.enter_context(local_servers(Path(folder)))
        os.environ.update(
            DJANGO_SETTINGS_MODULE="config.settings",
            MUGBOOK_HOME=folder,
            MUGBOOK_HOSTS="127.0.0.1,testserver",
            DATABASE_URL=servers.app,
            DATABASE_APP_ROLE=APP_ROLE,
            REDIS_URL=servers.redis,
        )
        django.setup()
        logging.getLogger("mugbook.requests").disabled = True
        schema.migrate(Path(folder), servers.owner)
        try:
            yield servers
        finally:
            connections.close_all()


def medians(work: Mapping[str, Callable[[], object]], rounds: int = 7) -> dict[str, float]:
    """Seconds for each, taken in turns so that a busy spell on the machine hits all alike."""
    seconds: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(rounds):
        for name, run in work.items():
            started = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - started)
    return {name: median(taken) for name, taken in seconds.items()}


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
