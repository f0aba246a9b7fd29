from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import Department, DepartmentRecord, User
from ledger.models import Projection
from mugshots.core import packing
from mugshots.models.catalogue import Catalogue
from mugshots.models.photos import Photo
from mugshots.models.records import listed


class Rater(DepartmentRecord):
    """Whoever made a coding: a member of staff, or a name in an imported table."""

    name = models.CharField(max_length=200)
    user = models.OneToOneField(User, models.PROTECT, null=True)
    # Totals over their codings that are not withdrawn. See projections/raters.py.
    photos_coded = models.IntegerField(db_default=0)
    milliseconds = models.BigIntegerField(db_default=0)
    timed_features = models.BigIntegerField(db_default=0)
    # Against other raters of the same photos, over the features that both could see.
    photos_compared = models.IntegerField(db_default=0)
    features_compared = models.BigIntegerField(db_default=0)
    same = models.BigIntegerField(db_default=0)
    within_one = models.BigIntegerField(db_default=0)

    def __str__(self) -> str:
        return self.name


class Coding(DepartmentRecord):
    photo = models.ForeignKey(Photo, models.CASCADE, related_name="codings")
    rater = models.ForeignKey(
        Rater, models.PROTECT, null=True, related_name="codings", db_index=False
    )
    catalogue = models.ForeignKey(Catalogue, models.PROTECT, related_name="+", db_index=False)
    packed = models.TextField()
    withdrawn = models.BooleanField()
    # The time taken at the workbench, and for how many features.
    seconds = models.FloatField()
    timed_features = models.IntegerField()

    class Meta(DepartmentRecord.Meta):
        indexes = [
            *DepartmentRecord.Meta.indexes,
            models.Index(fields=["rater", "position"], name="codings_by_rater"),
            models.Index(fields=["department", "created_at", "position"], name="codings_by_time"),
            listed("withdrawn_codings", withdrawn=True),
        ]

    def __str__(self) -> str:
        return f"Coding {self.id.hex[:8].upper()}"

    @property
    def values(self) -> dict[str, int | None]:
        return packing.unpack(self.catalogue.keys, self.packed)


class Coverage(Projection):
    """How far one photo is coded, so that the workbench finds its next task by index."""

    photo = models.OneToOneField(Photo, models.CASCADE, primary_key=True, db_constraint=False)
    department = models.ForeignKey(
        Department, models.PROTECT, related_name="+", db_constraint=False, db_index=False
    )
    # It has an image, and is neither withdrawn nor sealed.
    codable = models.BooleanField()
    # The booking's date and the photo's position.
    day = models.DateField()
    key = models.BigIntegerField()
    # A fixed random number, which draws the photos that are coded twice.
    lot = models.IntegerField()
    # For each slot of the catalogue: coded 0 times, once, or "2" for more. Empty if uncoded.
    depth = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["department", "depth", "day", "key"], name="coverage_by_depth"),
            models.Index(fields=["department", "day", "key"], name="coverage_by_day"),
            models.Index(
                fields=["department", "key"], condition=models.Q(depth=""), name="uncoded_photos"
            ),
            models.Index(
                fields=["department", "key"], condition=models.Q(depth__gt=""), name="coded_photos"
            ),
        ]


class DepthTally(Projection):
    """How many codable photos are coded to one depth. A gallery of any size has few depths."""

    id = models.UUIDField(primary_key=True)
    department = models.ForeignKey(Department, models.PROTECT, related_name="+")
    depth = models.TextField()
    photos = models.IntegerField()
    # Of those, how many the lot draws for a second coding.
    drawn = models.IntegerField()


class Claim(models.Model):
    """A task that one coder holds, with their draft. No projection: a draft is not a fact yet."""

    photo = models.ForeignKey(Photo, models.CASCADE, related_name="+", db_constraint=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    features = ArrayField(models.TextField())
    quick = models.BooleanField()
    draft = models.JSONField(default=dict)
    seconds = models.FloatField(default=0)
    expires_at = models.DateTimeField()
    # The coder passed it over. It is free for others, and not offered to them again for a while.
    passed = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["photo"], condition=models.Q(passed=False), name="one_coder_a_photo"
            )
        ]

    def __str__(self) -> str:
        return f"Claim on {self.photo_id}"
