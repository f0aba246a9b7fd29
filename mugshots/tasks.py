import logging
from uuid import UUID

from celery import shared_task
from django.utils import timezone

from accounts.acts import Act
from accounts.models import Department
from mugshots import storage
from mugshots.operations import holds
from mugshots.operations.imports import jobs

log = logging.getLogger(__name__)


@shared_task(name="mugshots.run_import")
def run_import(job: str) -> None:
    jobs.carry_out(UUID(job))


@shared_task(name="mugshots.tend_imports")
def tend_imports() -> None:
    jobs.tend(at=timezone.now())
    storage.sweep_all_due()


@shared_task(name="mugshots.end_holds")
def end_holds() -> None:
    for department in Department.objects.filter(awaiting_journal=False):
        try:
            holds.carry_out_due(Act.by_system(department))
        except Exception as error:
            # One department's trouble must not hold up another's orders. The error's text may
            # quote a record, so it stays out of the log.
            log.error("Due expungements of %s failed: %s", department.slug, type(error).__name__)
