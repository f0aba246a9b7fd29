from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from mugshots.models.records import Booking, Sealable, listed


class Photo(Sealable):
    booking = models.ForeignKey(Booking, models.CASCADE, related_name="photos")
    taken_on = models.DateField(null=True, blank=True, help_text="If empty, the booking's date.")
    # Both are empty for a study's photo that came without an image.
    original_sha256 = models.CharField("SHA-256 of the original", max_length=64, blank=True)
    shown_sha256 = models.CharField("SHA-256 as shown", max_length=64, blank=True)
    withdrawn = models.BooleanField()
    # The hashes of the original and of every copy ever shown, which past pages still need.
    files = ArrayField(models.TextField(), editable=False)
    # How the shown copy was cut from the original. Null is the standard framing.
    framing = models.JSONField(null=True, editable=False)

    class Meta(Sealable.Meta):
        indexes = [
            *Sealable.Meta.indexes,
            GinIndex(fields=["files"], name="photos_by_file", fastupdate=False),
            models.Index(fields=["department", "taken_on", "position"], name="photos_by_date"),
            listed("withdrawn_photos", withdrawn=True),
        ]

    def __str__(self) -> str:
        return f"Photo {self.id.hex[:8].upper()}"
