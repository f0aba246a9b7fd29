from functools import cached_property

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from accounts.models import DepartmentRecord
from mugshots.core.scale import HIGHEST, LOWEST
from mugshots.events.catalogue import CatalogueEntry


class Catalogue(DepartmentRecord):
    """One published version. Features are only ever appended, so a feature's slot never moves."""

    number = models.PositiveIntegerField("version")
    features = models.JSONField()

    class Meta(DepartmentRecord.Meta):
        constraints = [
            models.UniqueConstraint(fields=["department", "number"], name="one_catalogue_a_version")
        ]

    def __str__(self) -> str:
        return f"Catalogue version {self.number}"

    @cached_property
    def entries(self) -> dict[str, CatalogueEntry]:
        """By key, in slot order, retired ones included."""
        return {entry["key"]: CatalogueEntry(**entry) for entry in self.features}

    @cached_property
    def keys(self) -> list[str]:
        return [entry["key"] for entry in self.features]

    @cached_property
    def slots(self) -> dict[str, int]:
        return {key: slot for slot, key in enumerate(self.keys)}

    @cached_property
    def in_use(self) -> list[str]:
        return [entry["key"] for entry in self.features if not entry["retired"]]


class Feature(DepartmentRecord):
    """A scale as the latest catalogue words it."""

    slot = models.PositiveSmallIntegerField()
    key = models.CharField(
        max_length=64,
        validators=[RegexValidator(r"^[^\r\n]+\Z")],
        help_text="Its name in files and in the API. It cannot change.",
    )
    label = models.CharField(max_length=200)
    group = models.CharField(max_length=200, blank=True)
    question = models.CharField(max_length=200, blank=True, help_text="What a witness is asked.")
    low = models.CharField("meaning of 1", max_length=200, blank=True)
    high = models.CharField(
        "meaning of 5",
        max_length=200,
        blank=True,
        help_text="Reword freely. To change what is measured, retire this and add a new feature.",
    )
    changeable = models.BooleanField(
        help_text="Easily changed, such as hair. This is a note, and does not affect ranking."
    )
    salient = models.BooleanField(
        default=False,
        help_text="Seen at a glance. A lineup's fillers must match the suspect on it.",
    )
    retired = models.BooleanField(help_text="No longer coded or asked.")
    points = models.JSONField("words for the five points", default=list, blank=True)
    low_phrases = models.JSONField("photo phrases for 1", default=list, blank=True)
    high_phrases = models.JSONField("photo phrases for 5", default=list, blank=True)
    phrases_off = models.BooleanField(
        "switched off for the photo model",
        default=False,
        help_text="The phrases are kept, but the model does not judge this feature.",
    )
    usual_level = models.FloatField(
        null=True,
        blank=True,
        validators=[MinValueValidator(LOWEST), MaxValueValidator(HIGHEST)],
        help_text="The average over your gallery, such as 1.2 for something rare. Empty means 3.",
    )
    senseless_when = models.JSONField("not asked after", default=list, blank=True)
    terms = models.JSONField("own statement terms", default=list, blank=True)

    def __str__(self) -> str:
        return self.label
