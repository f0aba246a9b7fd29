from uuid import UUID

from celery import shared_task
from django.utils import timezone

from accounts.acts import Act
from accounts.models import Department
from mugshots.operations import holds
from mugshots.operations.imports import jobs
from mugshots.workbench import progress


@shared_task(name="mugshots.run_import", ignore_result=True)
def run_import(job: str) -> None:
    jobs.carry_out(UUID(job))


@shared_task(name="mugshots.tend_imports", ignore_result=True)
def tend_imports() -> None:
    jobs.tend(at=timezone.now())


@shared_task(name="mugshots.count_progress", ignore_result=True)
def count_progress() -> None:
    for department in Department.objects.all():
        progress.recount(department, at=timezone.now())


@shared_task(name="mugshots.end_holds", ignore_result=True)
def end_holds() -> None:
    for department in Department.objects.filter(awaiting_journal=False):
        holds.carry_out_due(Act.by_system(department))
