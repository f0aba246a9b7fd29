from datetime import datetime, timedelta
from uuid import UUID, uuid5

from django.db import models

from accounts.models import DepartmentRecord, between


class Feed(DepartmentRecord):
    """A department has one at most. It holds no path: the folder follows from the slug."""

    on = models.BooleanField("take files from the folder", default=False)
    late_after_hours = models.PositiveSmallIntegerField(
        "warn when nothing has come for, in hours", default=26, validators=between(1, 744)
    )
    on_since = models.DateTimeField(null=True)
    last_arrival = models.DateTimeField(null=True)
    warned_at = models.DateTimeField(null=True)
    # When a worker last looked at the folder, and what was wrong with it.
    looked_at = models.DateTimeField(null=True)
    trouble = models.TextField(db_default="")

    unprojected = ("looked_at", "trouble")

    class Meta(DepartmentRecord.Meta):
        verbose_name_plural = "feed"

    def __str__(self) -> str:
        return "Feed"

    @staticmethod
    def id_for(department: UUID) -> UUID:
        return uuid5(department, "feed")

    @staticmethod
    def activity_of(department: UUID) -> UUID:
        """A stream apart from the settings', so that an arrival never makes an edit stale."""
        return uuid5(department, "feed's activity")

    @property
    def due_at(self) -> datetime | None:
        if not (self.on and self.on_since):
            return None
        since = max(self.on_since, self.last_arrival or self.on_since)
        return since + timedelta(hours=self.late_after_hours)
