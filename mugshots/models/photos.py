from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models

from mugshots.core.photo_kinds import LABELS, PhotoKind
from mugshots.events.photos import label_of
from mugshots.models.records import Booking, Sealable, listed


class Photo(Sealable):
    booking = models.ForeignKey(Booking, models.CASCADE, related_name="photos")
    kind = models.CharField(
        "what it shows",
        max_length=16,
        choices=[(kind.value, label) for kind, label in LABELS.items()],
        db_default=PhotoKind.FACE.value,
        default=PhotoKind.FACE.value,
        blank=True,
        help_text="Only a face from the front is searched, coded or shown to a witness.",
    )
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
            models.Index(fields=["department", "kind", "position"], name="photos_by_kind"),
        ]

    def __str__(self) -> str:
        return label_of(self.id)

    @property
    def is_face(self) -> bool:
        return self.kind == PhotoKind.FACE
