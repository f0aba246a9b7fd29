from celery import shared_task
from django.utils import timezone

from ledger import checkpoints, verification


@shared_task(name="ledger.sign_checkpoints")
def sign_checkpoints() -> None:
    checkpoints.sign_all(at=timezone.now())


@shared_task(name="ledger.verify")
def verify() -> None:
    verification.verify_and_note()
