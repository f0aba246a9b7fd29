from celery import shared_task
from django.utils import timezone

from accounts.acts import Act
from accounts.models import Department, User
from analytics import queries
from analytics.operations import nightly


@shared_task(name="analytics.start_due_runs")
def start_due_runs() -> None:
    for department in Department.objects.all():
        if queries.is_due(department, timezone.now()):
            run.delay(str(department.id), only_if_due=True)


@shared_task(name="analytics.run")
def run(department: str, user: str | None = None, *, only_if_due: bool = False) -> None:
    act = Act(
        Department.objects.get(id=department),
        User.objects.filter(id__in=[user]).first(),
        timezone.now(),
    )
    nightly.run_nightly(act, only_if_due=only_if_due)
