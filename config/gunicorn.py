"""gunicorn's settings."""

import gc
import os
import shutil
import sys
import tempfile
from importlib import import_module
from typing import Any

workers = int(os.environ.get("MUGBOOK_WEB_PROCESSES", "2"))
worker_class = "gthread"
threads = 6
preload_app = True
graceful_timeout = 5
# Longer than any usual proxy keeps an idle connection: Caddy 120, nginx 60, some clouds' 600.
# If this end closed first, a POST sent at that instant would get 502, and could not be retried.
keepalive = 620
control_socket_disable = True
# gunicorn's own error lines quote the address, and with it whatever name was searched for.
loglevel = "critical"
# Where the web processes pool their metrics. It must be set before prometheus_client is imported.
_metrics = os.environ["PROMETHEUS_MULTIPROC_DIR"] = tempfile.mkdtemp(prefix="mugbook-metrics-")


def on_exit(server: Any) -> None:
    shutil.rmtree(_metrics, ignore_errors=True)


def when_ready(server: Any) -> None:
    """Import the views once, before the fork, so that no first request pays for it."""
    import_module("config.urls")
    # Otherwise each full collection walks every imported object, and stalls a witness meanwhile.
    gc.freeze()


def post_worker_init(worker: Any) -> None:
    """Hold the matrices here too, so that a search still answers at once with the broker dead."""
    # A thread that holds a department's lock needs the interpreter back after each of its queries.
    sys.setswitchinterval(0.0005)
    import_module("retrieval.matrices").keep_current()
