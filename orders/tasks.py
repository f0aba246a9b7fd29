import logging

from celery import shared_task

from accounts.acts import Act
from accounts.models import Department
from orders.operations import holds

log = logging.getLogger(__name__)


@shared_task(name="mugshots.end_holds")
def end_holds() -> None:
    for department in Department.objects.filter(awaiting_journal=False):
        try:
            holds.carry_out_due(Act.by_system(department))
        except Exception as error:
            # One department's trouble must not hold up another's orders. The error's text may
            # quote a record, so it stays out of the log.
            log.error("Due expungements of %s failed: %s", department.slug, type(error).__name__)
