from celery import shared_task
from django.conf import settings
from django.utils import timezone

from accounts.models import Department
from feed.models import Feed
from feed.operations import looking


@shared_task(name="feed.look_at_all")
def look_at_all() -> None:
    for department in Feed.objects.values_list("department", flat=True):
        look.apply_async((str(department),), expires=settings.BEAT_SECONDS)


@shared_task(name="feed.look")
def look(department: str) -> None:
    looking.look(Department.objects.get(id=department), at=timezone.now())
