import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from celery import Celery
from celery.signals import beat_init, celeryd_init, setup_logging, task_prerun, worker_ready
from django.db import close_old_connections
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Every worker start would otherwise import all views just to check the URLs.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")

app = Celery("mugbook")
app.config_from_object("django.conf:settings", namespace="CELERY")
# As before a request, so that a worker outlives a restart of PostgreSQL.
task_prerun.connect(close_old_connections)


@celeryd_init.connect
def give_way_to_witnesses(options: dict[str, Any], **_: Any) -> None:
    """Not the job worker: a starved import would hold its department's lock for longer."""
    if options.get("queues") == ["photos"]:
        os.nice(10)


@celeryd_init.connect
def forget_searches_taken(conf: Any, options: dict[str, Any], **_: Any) -> None:
    """A caller that gets no answer ranks by itself, so a lost search need never be redelivered."""
    if options.get("queues") == ["ranking"]:
        conf.broker_transport_options = {"ack_emulation": False}


@setup_logging.connect
def keep_our_logging(**_: Any) -> None:
    """Any handler on this signal stops Celery from replacing the settings' logging with its own."""


@worker_ready.connect
@beat_init.connect
def show_life(**_: Any) -> None:
    """For a container's health check: touch a file for as long as the broker answers."""
    if name := os.environ.get("MUGBOOK_HEARTBEAT_FILE"):
        threading.Thread(target=_beat_on, args=[Path(name)], daemon=True).start()


def _beat_on(file: Path) -> None:
    while True:
        with suppress(OperationalError), app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            file.touch()
        time.sleep(10)
