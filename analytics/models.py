from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import Department, DepartmentRecord
from analytics.terms import Identification, RetrievalOutcome, Undecided
from ledger.models import Projection
from mugshots.models import Offender


class NightlyRun(DepartmentRecord):
    """Features in `report` and `selection` are named by their index in `feature_keys`."""

    class Status(models.TextChoices):
        RUNNING = "running"
        COMPLETED = "completed"
        FAILED = "failed"

    night = models.DateField()
    status = models.CharField(max_length=16, choices=Status)
    finished_at = models.DateTimeField("finished", null=True)
    summary = models.TextField()
    ledger_position = models.BigIntegerField(null=True)
    feature_keys = models.JSONField(null=True)
    report = models.JSONField(null=True)
    selection = models.JSONField(null=True)
    model_trial = models.JSONField(null=True)
    census = models.JSONField(null=True)

    def __str__(self) -> str:
        return f"Run for {self.night}"


class Fact(Projection):
    """A narrow row, so that a dashboard can add up a department's history in one scan.

    No fact copies anything from an offender's record, which an expungement would have to chase.
    """

    id = models.UUIDField(primary_key=True)
    department = models.ForeignKey(Department, models.PROTECT, related_name="+", db_index=False)
    drill = models.BooleanField()
    day = models.DateField()
    procedure = models.CharField(max_length=16, choices=Department.Lineup)
    model = models.CharField(max_length=32)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["department", "drill", "day"])]


def _person() -> "models.ForeignKey[Offender | None]":
    """An id that outlives its record, and then joins to nothing."""
    return models.ForeignKey(
        Offender,
        models.DO_NOTHING,
        null=True,
        related_name="+",
        db_constraint=False,
        db_index=False,
    )


class SessionFact(Fact):
    # False until the witness has stated their confidence. No dashboard may count it before then.
    closed = models.BooleanField(db_default=True)

    class Meta(Fact.Meta):
        abstract = True


class ViewingFact(SessionFact):
    """A mug-book viewing or a drill that has ended. Its id is the witness session's."""

    case = models.UUIDField(null=True)
    # Empty if the witness gave no outcome.
    outcome = models.CharField(max_length=20, choices=Identification)
    # Empty if the witness picked someone or rejected the photos, or gave no outcome.
    undecided = models.CharField(max_length=16, choices=Undecided, db_default="")
    # Empty unless the witness gave an outcome and the target is known.
    standing = models.CharField(max_length=16, choices=RetrievalOutcome)
    picked = _person()
    target = _person()
    # A witness in the case marked the target, so the search may be why they were confirmed.
    led = models.BooleanField()
    photos = models.PositiveSmallIntegerField()
    # How many photos had been shown once the target was.
    target_at = models.PositiveSmallIntegerField(null=True)
    questions = models.PositiveSmallIntegerField()
    delay_seconds = models.BigIntegerField(null=True)
    confidence = models.PositiveSmallIntegerField(null=True)
    # The target's rank in the first search, and out of how many people.
    rank = models.FloatField(null=True)
    gallery = models.IntegerField(null=True)

    # What the nightly run found about this target: see `events.RerankedSearch`.
    reviewed = models.CharField(max_length=16, choices=RetrievalOutcome)
    aliases = ArrayField(models.UUIDField(), null=True)
    own_rank = models.FloatField(null=True)
    paper_rank = models.FloatField(null=True)


class LineupFact(SessionFact):
    """A lineup that has been decided, and is not void. Its id is the witness session's."""

    size = models.PositiveSmallIntegerField()
    choice = models.CharField(max_length=16)
    guilty = models.BooleanField(null=True)
    confidence = models.PositiveSmallIntegerField(null=True)
    seconds = models.FloatField(null=True)


class ExposureFact(Fact):
    """How many photos of one group of people were shown to witnesses."""

    attribute = models.CharField(max_length=8)
    group = models.TextField()
    shown = models.IntegerField()
