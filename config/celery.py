import os

from celery import Celery
from celery.signals import beat_init, celeryd_init, setup_logging, task_prerun, worker_ready
from django.db import close_old_connections

from hosting import workers

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Every worker start would otherwise import all views just to check the URLs.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")

app = Celery("mugbook")
app.config_from_object("django.conf:settings", namespace="CELERY")
# As before a request, so that a worker outlives a restart of PostgreSQL.
task_prerun.connect(close_old_connections)
celeryd_init.connect(workers.tune_for_queue)
worker_ready.connect(workers.start_heartbeat)
beat_init.connect(workers.start_heartbeat)
# Any handler on this signal stops Celery from replacing the settings' logging with its own.
setup_logging.connect(lambda **_: None, weak=False)
