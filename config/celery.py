import os

from celery import Celery
from celery.signals import task_prerun
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Every worker start would otherwise import all views just to check the URLs.
os.environ.setdefault("CELERY_SKIP_CHECKS", "true")

app = Celery("mugbook")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# As before a request, so that a worker outlives a restart of PostgreSQL.
task_prerun.connect(close_old_connections)
