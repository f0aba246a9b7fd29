import logging

from celery import shared_task
from django.conf import settings

from accounts.models import Department
from photo_model import encoder, work
from photo_model.extra import Unavailable

log = logging.getLogger(__name__)


@shared_task(name="photos.start_due_work")
def start_due_work() -> None:
    """Departments share the time until the next beat, which then carries the work on."""
    for department in Department.objects.filter(photo_model=False):
        work.forget(department)
    departments = Department.objects.filter(photo_model=True)
    for department in departments:
        try:
            seconds = settings.BEAT_SECONDS / len(departments)
            work.work_for(department, encoder.configured(), seconds=seconds)
        except Unavailable as refusal:
            log.warning("%s", refusal)
            work.report_problem(department, str(refusal))
        except Exception as error:
            log.exception("The photo model of %s failed", department.slug)
            problem = f"It stopped with {type(error).__name__}, and the log has the details."
            work.report_problem(department, problem)
