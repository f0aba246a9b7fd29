from django.db import models

from accounts.models import DepartmentRecord, User
from mugshots.core import packing
from mugshots.models.catalogue import Catalogue
from mugshots.models.records import Photo


class Rater(DepartmentRecord):
    """Whoever made a coding: a member of staff, or a name in an imported table."""

    name = models.CharField(max_length=200)
    user = models.OneToOneField(User, models.PROTECT, null=True)

    def __str__(self) -> str:
        return self.name


class Coding(DepartmentRecord):
    photo = models.ForeignKey(Photo, models.CASCADE, related_name="codings")
    rater = models.ForeignKey(Rater, models.PROTECT, null=True, related_name="codings")
    catalogue = models.ForeignKey(Catalogue, models.PROTECT, related_name="+", db_index=False)
    packed = models.TextField()
    withdrawn = models.BooleanField()

    def __str__(self) -> str:
        return f"Coding {self.id.hex[:8].upper()}"

    @property
    def values(self) -> dict[str, int | None]:
        return packing.unpack(self.catalogue.keys, self.packed)
