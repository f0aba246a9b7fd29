import gc
from typing import Any
from uuid import UUID

from celery import shared_task
from celery.signals import worker_ready
from django.conf import settings

from accounts.models import Department
from messaging.broker import answers
from retrieval import matrices, measuring, service

serve = answers("retrieval.serve")(service.serve)


@answers("retrieval.ping")
def ping() -> bool:
    return True


@answers("retrieval.held")
def held(department: str) -> dict[str, Any]:
    return matrices.held(UUID(department))


@shared_task(name="fillers.measure_photos")
def measure_photos() -> None:
    """Departments share a quarter of the time until the next beat, so that imports can run."""
    departments = list(Department.objects.all())
    for department in departments:
        measuring.catch_up(department, seconds=settings.BEAT_SECONDS / 4 / len(departments))


@worker_ready.connect
def load_matrices(sender: Any, **_: Any) -> None:
    """Not in `worker_process_init`, which allows four seconds."""
    if "ranking" in sender.app.amqp.queues.consume_from:
        # So that no search waits for a full collection to walk every imported object.
        gc.freeze()
        matrices.keep_current()
