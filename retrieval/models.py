from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import Department, DepartmentRecord
from ledger.models import Projection
from mugshots.models import Photo

EUCLIDEAN = "euclidean"
MATCHES = "matches"
BUILT_IN = {EUCLIDEAN: "Euclidean distance (Lee & Whalen)", MATCHES: "Number of matches (Ellis)"}


class MatrixRow(Projection):
    """All that a search needs of one photo, so that it is loaded and shown without a join."""

    photo = models.OneToOneField(
        Photo, models.CASCADE, primary_key=True, db_constraint=False, related_name="matrix_row"
    )
    department = models.ForeignKey(
        Department, models.PROTECT, related_name="+", db_constraint=False, db_index=False
    )
    # The position of the last event that touched this row. Workers catch up by it.
    changed = models.BigIntegerField()
    key = models.BigIntegerField()
    # Whom it is filed under now.
    offender = models.UUIDField()
    shown_sha256 = models.CharField(max_length=64)
    withheld = models.BooleanField()
    juvenile = models.BooleanField()
    # The layout of these four is in matrix_rows.py.
    facts = models.BinaryField()
    looks = models.BinaryField(default=b"")
    raters = models.BinaryField()
    codings = ArrayField(models.TextField())

    class Meta:
        indexes = [
            models.Index(fields=["department", "changed", "key"]),
            models.Index(fields=["department", "key"]),
            models.Index(
                fields=["department", "key"],
                condition=models.Q(juvenile=True),
                name="juvenile_rows",
            ),
        ]

    @staticmethod
    def barring_flags(department: Department) -> tuple[str, ...]:
        """A witness may see a photo only if none of these is set on its row."""
        return ("withheld",) if department.include_juveniles else ("withheld", "juvenile")


class PhotoMeasures(models.Model):
    """Not a projection: it is made again from the photo if lost. See `photo_measures`."""

    photo = models.OneToOneField(
        Photo, models.CASCADE, primary_key=True, db_constraint=False, related_name="+"
    )
    department = models.ForeignKey(
        Department, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False
    )
    # The matrix row's, when it was measured. The background work carries on from the greatest.
    changed = models.BigIntegerField()
    key = models.BigIntegerField()
    # Both are empty for a photo that is withheld, is a juvenile's, or could not be read.
    shown_sha256 = models.CharField(max_length=64)
    values = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["department", "changed", "key"])]

    def __str__(self) -> str:
        return f"Measures of {self.photo_id}"


class ProbeVectors(models.Model):
    """The directions of `probes.PROBES` for one encoder, so that no web process loads a model."""

    encoder = models.CharField(max_length=32, primary_key=True)
    directions = models.BinaryField()  # float32

    def __str__(self) -> str:
        return f"Probes of {self.encoder}"


class ModelVersion(DepartmentRecord):
    """A fitted ranker, as data."""

    name = models.CharField(max_length=32)
    data = models.JSONField()
    evidence = models.JSONField()

    class Meta(DepartmentRecord.Meta):
        verbose_name = "learned model"
        constraints = [
            models.UniqueConstraint(fields=["department", "name"], name="one_model_a_name")
        ]

    def __str__(self) -> str:
        return self.name


class RosterFit(DepartmentRecord):
    """How a department's witnesses stand to its roster. The newest fit is the one in force."""

    errors = models.JSONField()
    searches = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Roster fit {self.position}"


class FeatureSet(DepartmentRecord):
    """The features that witnesses are asked first. The newest set is the one in force."""

    number = models.PositiveIntegerField()
    features = ArrayField(models.TextField())
    method = models.CharField(max_length=32)
    reason = models.TextField()
    evidence = models.JSONField()
    # How many known targets the choice could draw on.
    targets = models.PositiveIntegerField("known targets")

    def __str__(self) -> str:
        return f"Set {self.number}"

    @property
    def known_targets(self) -> int:
        """Some stored sets have 0 in `targets` for "too few", and the count in their evidence."""
        return int(self.evidence.get("targets", self.targets))


class RankingState(DepartmentRecord):
    """What is in force. A department that has changed nothing has no row, and the defaults."""

    model = models.CharField(max_length=32, default=EUCLIDEAN)
    # A person's choice stands until someone hands it back to the nightly run.
    model_held = models.BooleanField(default=False)
    set_held = models.BooleanField(default=False)
    pinned = ArrayField(models.TextField(), default=list)
    excluded = ArrayField(models.TextField(), default=list)
    # Rises when every worker should rebuild its matrix from scratch.
    generation = models.BigIntegerField(default=0)
