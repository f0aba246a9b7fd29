from uuid import UUID

from celery import shared_task
from django.utils import timezone

from accounts.acts import Act
from accounts.models import Department
from mugshots.operations import holds
from mugshots.operations.imports import jobs


@shared_task(name="mugshots.run_import")
def run_import(job: str) -> None:
    jobs.carry_out(UUID(job))


@shared_task(name="mugshots.tend_imports")
def tend_imports() -> None:
    jobs.tend(at=timezone.now())


@shared_task(name="mugshots.end_holds")
def end_holds() -> None:
    for department in Department.objects.filter(awaiting_journal=False):
        holds.carry_out_due(Act.by_system(department))
