from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts.models import DepartmentRecord
from mugshots.models import Sex
from witnesses.limits import PARAGRAPH, SHORT_TEXT
from witnesses.models.cases import Case, Perpetrator


class Suspect(DepartmentRecord):
    case = models.ForeignKey(Case, models.PROTECT, related_name="suspects")
    perpetrator = models.ForeignKey(Perpetrator, models.PROTECT, related_name="suspects")
    grounds = models.TextField(max_length=PARAGRAPH)
    offender = models.UUIDField(null=True, db_index=True)
    # For someone never booked. No Photo row exists, so no search can reach the image.
    name = models.CharField(max_length=SHORT_TEXT)
    sex = models.CharField(max_length=1, choices=Sex, blank=True)
    original_sha256 = models.CharField(max_length=64)
    shown_sha256 = models.CharField(max_length=64)
    # The hashes of every original and shown copy that they ever had, which past pages still need.
    files = ArrayField(models.TextField(), default=list)
    # How the shown copy was cut from the original. Null is the standard framing.
    framing = models.JSONField(null=True)
    # The investigator's ratings by feature, for what no coder has rated. None is "not visible".
    looks = models.JSONField(default=dict)
    cleared = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Suspect {self.id.hex[:8].upper()}"

    @property
    def person(self) -> UUID:
        """The id under which showings record them."""
        return self.offender or self.id
