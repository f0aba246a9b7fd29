from celery import shared_task

from mugshots import file_checks


@shared_task(name="hosting.verify_photos")
def verify_photos() -> None:
    file_checks.check_all()
