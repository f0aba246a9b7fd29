"""gunicorn's settings."""

from importlib import import_module
from typing import Any

workers = 2
worker_class = "gthread"
threads = 6
preload_app = True
graceful_timeout = 5
control_socket_disable = True


def when_ready(server: Any) -> None:
    """Import the views once, before the fork, so that no first request pays for it."""
    import_module("config.urls")


def post_worker_init(worker: Any) -> None:
    """Hold the matrices here too, so that a search still answers at once with the broker dead."""
    import_module("retrieval.matrices").keep_current()
