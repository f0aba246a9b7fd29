from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import DepartmentRecord, User


class Import(DepartmentRecord):
    class Kind(models.TextChoices):
        ROSTER = "roster", "Bookings and photos"
        CODINGS = "codings", "Codings"

    class State(models.TextChoices):
        UPLOADED = "uploaded", "Waiting to be confirmed"
        RUNNING = "running"
        STOPPED = "stopped"
        FINISHED = "finished"
        DISCARDED = "discarded"

    WAITING = (State.UPLOADED, State.STOPPED)
    OVER = (State.FINISHED, State.DISCARDED)

    kind = models.CharField(max_length=16, choices=Kind)
    state = models.CharField(max_length=16, choices=State)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    counts = models.JSONField(default=dict)
    stage = models.CharField(max_length=16)
    done = models.IntegerField(default=0)
    total = models.IntegerField(default=0)

    unprojected = ("stage", "done", "total")

    def __str__(self) -> str:
        return f"Import {self.id.hex[:8].upper()}"

    @property
    def is_waiting(self) -> bool:
        return self.state in self.WAITING

    @property
    def is_over(self) -> bool:
        return self.state in self.OVER


class SavedMapping(DepartmentRecord):
    """Its id follows from the headers that it is for."""

    fields = ArrayField(models.TextField())
    date_order = models.TextField()
    weight_unit = models.TextField()
