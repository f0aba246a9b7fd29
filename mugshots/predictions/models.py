from collections.abc import Sequence
from uuid import UUID

from django.db import connection, models

from accounts.models import Department, DepartmentRecord
from ledger.models import Projection
from mugshots.models import Photo


class Predictor(DepartmentRecord):
    """One version of a department's photo model."""

    name = models.CharField(max_length=32)
    image_models = models.TextField()
    encoder = models.CharField(max_length=32)
    photos = models.PositiveIntegerField()
    agreement = models.JSONField()
    groups = models.JSONField()

    def __str__(self) -> str:
        return self.name


class Prediction(Projection):
    """A photo's latest model coding. It is not a `Coding`, so nothing counts it as a person's."""

    photo = models.OneToOneField(
        Photo, models.CASCADE, primary_key=True, db_constraint=False, related_name="+"
    )
    department = models.ForeignKey(
        Department, models.PROTECT, related_name="+", db_constraint=False, db_index=False
    )
    key = models.BigIntegerField()  # the photo's position
    predictor = models.CharField(max_length=32)
    codes = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["department", "key"])]


class Embedding(models.Model):
    """Not a projection: it stays on the server, and is made again from the photo if lost."""

    photo = models.OneToOneField(
        Photo, models.CASCADE, primary_key=True, db_constraint=False, related_name="embedding"
    )
    department = models.ForeignKey(
        Department, models.DO_NOTHING, related_name="+", db_constraint=False
    )
    # What it was made from and by. With no encoder it was destroyed, as for a sealed photo.
    shown_sha256 = models.CharField(max_length=64)
    encoder = models.CharField(max_length=32)
    vector = models.BinaryField(null=True)  # float16; None if unreadable or faceless
    faceless = models.BooleanField(default=False)
    # For a photo that the predictor was fitted on, its codes by a fit on all of the others.
    held_out = models.BinaryField(null=True)
    predictor = models.CharField(max_length=32, default="")  # whose prediction is in the ledger
    # For the workbench: the place among the photos that would teach most, and whether the only
    # coding was far from the prediction when the photo last changed, at position `checked`.
    lesson = models.PositiveIntegerField(null=True)
    far = models.BooleanField(default=False)
    checked = models.BigIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(
                fields=["department", "lesson"],
                condition=models.Q(lesson__isnull=False),
                name="embeddings_that_teach",
            ),
            models.Index(
                fields=["department"], condition=models.Q(far=True), name="embeddings_coded_far"
            ),
        ]

    def __str__(self) -> str:
        return f"Embedding of {self.photo_id}"

    @classmethod
    def set_each(cls, photos: Sequence[UUID], **columns: Sequence[object]) -> None:
        """Give each photo's row its own values. `bulk_update` takes seconds over thousands."""
        kinds = [cls._meta.get_field(name).cast_db_type(connection) for name in columns]  # type: ignore[union-attr]
        with connection.cursor() as cursor:
            cursor.execute(
                f"UPDATE {cls._meta.db_table}"
                f" SET {', '.join(f'{name} = given.{name}' for name in columns)}"
                f" FROM unnest(%s::uuid[], {', '.join(f'%s::{kind}[]' for kind in kinds)})"
                f" given(id, {', '.join(columns)}) WHERE photo_id = given.id",
                [list(photos), *map(list, columns.values())],
            )


class PhotoWork(models.Model):
    """Where a department's background work stands. Not a projection, for the same reason."""

    department = models.OneToOneField(
        Department, models.DO_NOTHING, primary_key=True, related_name="+", db_constraint=False
    )
    encoder = models.CharField(max_length=32, default="")
    weights = models.BinaryField(null=True)  # of the newest predictor
    # The ranker that was in force once the newest predictor had been offered to it.
    offered_to = models.CharField(max_length=32, default="")
    # Nothing was left to do at this ledger position; 0 while work remains.
    finished = models.BigIntegerField(default=0)
    progress = models.JSONField(default=dict)
    problem = models.TextField(default="")
    heard_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Photo work of {self.department_id}"
