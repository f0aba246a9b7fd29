from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import DepartmentRecord, User
from mugshots.events.imports import summary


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
    # For what the feed brought: when the jail system wrote it, as near as can be told.
    written_at = models.DateTimeField(null=True)
    digest = models.CharField(max_length=32, db_default="")

    unprojected = ("stage", "done", "total")

    class Meta(DepartmentRecord.Meta):
        indexes = [
            *DepartmentRecord.Meta.indexes,
            models.Index(fields=["state", "department"], name="imports_by_state"),
            models.Index(fields=["digest"], name="imports_by_digest"),
        ]

    def __str__(self) -> str:
        return f"Import {self.id.hex[:8].upper()}"

    @property
    def result(self) -> str:
        return summary(self.counts) if self.state == self.State.FINISHED else ""

    @property
    def from_feed(self) -> bool:
        return self.written_at is not None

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
    encoding = models.TextField(db_default="")
    # For ANSI/NIST, whose fields go by these. A table's go by place.
    headers = ArrayField(models.TextField(), db_default=[])


class RowTimes(models.Model):
    """For each of a booking's fields, when the newest file of the feed that stated it was written.

    Not a projection: a row that changes nothing leaves no event.
    """

    booking = models.UUIDField(primary_key=True)
    times = models.JSONField()

    def __str__(self) -> str:
        return str(self.booking)


class ExpectedPhoto(models.Model):
    """A file that a row of the feed named. Not a projection, and its texts are keyed hashes."""

    id = models.CharField(max_length=32, primary_key=True)
    department = models.UUIDField()
    # Null if the row was rejected.
    booking = models.UUIDField(null=True, db_index=True)
    expunged = models.BooleanField()
    kind = models.CharField(max_length=16)
    # Whether its path holds its booking's number, and how many files its row names.
    numbered = models.BooleanField()
    in_row = models.IntegerField()
    stem = models.CharField(max_length=32, db_index=True)
    name = models.CharField(max_length=32)
    folder = models.CharField(max_length=32)
    # The folder and the stem without their particular digits, and the stem without its letters.
    folder_pattern = models.CharField(max_length=32)
    pattern = models.CharField(max_length=32)
    # Where and when its roster appeared in the watched folder.
    delivery = models.CharField(max_length=32)
    arrived_at = models.DateTimeField(db_index=True)
    written_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["pattern", "numbered"], name="expected_by_pattern")]

    def __str__(self) -> str:
        return self.id


class DivertedNumber(models.Model):
    """A number in a row of the feed that must not lead a photo to whoever holds it. Likewise."""

    id = models.CharField(max_length=32, primary_key=True)
    # The booking that had it until it was corrected. Null if the row was rejected.
    booking = models.UUIDField(null=True)
    arrived_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.id
