from uuid import UUID

from celery import shared_task
from django.utils import timezone

from mugshots import storage
from mugshots.operations.imports import jobs


@shared_task(name="mugshots.run_import")
def run_import(job: str) -> None:
    jobs.carry_out(UUID(job))


@shared_task(name="mugshots.tend_imports")
def tend_imports() -> None:
    jobs.tend(at=timezone.now())
    storage.sweep_all_due()
