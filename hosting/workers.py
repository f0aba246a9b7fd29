"""What Celery's workers and scheduler do as they start. `config.celery` connects these."""

import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from celery import Celery
from kombu.exceptions import OperationalError


def tune_for_queue(conf: Any, options: dict[str, Any], **_: Any) -> None:
    # It gives way to witnesses. A starved job worker would hold its department's lock for longer.
    if options.get("queues") == ["photos"]:
        os.nice(10)
    # A caller that gets no answer ranks by itself, so a lost search need never be redelivered.
    if options.get("queues") == ["ranking"]:
        conf.broker_transport_options = {"ack_emulation": False}


def start_heartbeat(sender: Any, **_: Any) -> None:
    """For a container's health check: touch a file for as long as the broker answers."""
    if name := os.environ.get("MUGBOOK_HEARTBEAT_FILE"):
        threading.Thread(target=_keep_touching, args=[sender.app, Path(name)], daemon=True).start()


def _keep_touching(app: Celery, file: Path) -> None:
    while True:
        with suppress(OperationalError), app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            file.touch()
        time.sleep(10)
