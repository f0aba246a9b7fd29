import logging
from functools import partial

from celery import shared_task
from django.conf import settings

from accounts.models import Department
from ledger.disk import is_disk_full
from photo_model import encoder, work
from photo_model.model_files import Unavailable

log = logging.getLogger(__name__)


@shared_task(name="photos.start_due_work")
def start_due_work() -> None:
    """Departments share the time until the next beat, which then carries the work on."""
    for department in Department.objects.filter(photo_model=False):
        work.forget(department)
    departments = list(Department.objects.filter(photo_model=True))
    if not departments:
        encoder.unload()
    for department in departments:
        try:
            model = encoder.configured(partial(work.report_download, departments))
            work.work_for(department, model, seconds=settings.BEAT_SECONDS / len(departments))
            model.unload_text_tower()
        except Exception as error:
            log.exception("The photo model of %s failed", department.slug)
            work.report_problem(department, _in_words(error))


def _in_words(error: Exception) -> str:
    if isinstance(error, Unavailable):
        return str(error)
    if is_disk_full(error):
        return "The server's disk is full. The photo model will carry on once there is room."
    return f"The photo model stopped with {type(error).__name__}, and the log has the details."
