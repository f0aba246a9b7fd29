from functools import cached_property

from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Upper

from accounts.models import DepartmentRecord, User, between
from mugshots.core import packing
from mugshots.events import CatalogueEntry


class Sex(models.TextChoices):
    MALE = "M"
    FEMALE = "F"
    OTHER = "X"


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
        help_text="Easily changed, so an old photo says less about it."
    )
    retired = models.BooleanField(help_text="No longer coded or asked.")

    def __str__(self) -> str:
        return self.label


class Offender(DepartmentRecord):
    person_id = models.CharField(
        "person ID",
        max_length=100,
        blank=True,
        help_text="From your records system, if it has one.",
    )
    surname = models.CharField(max_length=200, blank=True)
    given_names = models.CharField(max_length=200, blank=True)
    birth_date = models.DateField(null=True, blank=True)
    sex = models.CharField(max_length=1, choices=Sex, blank=True)
    race = models.CharField(
        "recorded race", max_length=100, blank=True, help_text="Never used in a search."
    )

    class Meta(DepartmentRecord.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["department", "person_id"],
                condition=~models.Q(person_id=""),
                name="one_offender_a_person_id",
            )
        ]
        indexes = [
            *DepartmentRecord.Meta.indexes,
            models.Index("department", Upper("surname"), name="offenders_by_surname"),
        ]

    def __str__(self) -> str:
        # No name: this text reaches places that an erasure does not.
        return f"Offender {self.id.hex[:8].upper()}"

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [self.surname, self.given_names])) or "Name not recorded"


class Booking(DepartmentRecord):
    offender = models.ForeignKey(Offender, models.CASCADE, related_name="bookings")
    booking_number = models.CharField(max_length=255)
    booked_on = models.DateField(null=True, blank=True)
    age = models.PositiveSmallIntegerField(
        "stated age", null=True, blank=True, validators=between(5, 120)
    )
    height_cm = models.PositiveSmallIntegerField(
        "height (cm)", null=True, blank=True, validators=between(50, 250)
    )
    weight_kg = models.PositiveSmallIntegerField(
        "weight (kg)", null=True, blank=True, validators=between(15, 400)
    )
    hair = models.CharField(max_length=50, blank=True)
    eyes = models.CharField(max_length=50, blank=True)
    charges = models.TextField(max_length=5000, blank=True)
    marks = models.JSONField("scars, marks and tattoos", blank=True)
    mark_bits = models.IntegerField()
    marks_checked = models.BooleanField(
        "the list of marks is complete",
        default=False,
        help_text="Only then can a filter on marks leave this booking out.",
    )

    class Meta(DepartmentRecord.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["department", "booking_number"], name="one_booking_a_number"
            )
        ]

    def __str__(self) -> str:
        return f"Booking {self.booking_number}"


class Photo(DepartmentRecord):
    booking = models.ForeignKey(Booking, models.CASCADE, related_name="photos")
    taken_on = models.DateField(null=True, blank=True, help_text="If empty, the booking's date.")
    # Both are empty for a study's photo that came without an image.
    original_sha256 = models.CharField("SHA-256 of the original", max_length=64, blank=True)
    shown_sha256 = models.CharField("SHA-256 as shown", max_length=64, blank=True)
    withdrawn = models.BooleanField()

    def __str__(self) -> str:
        return f"Photo {self.id.hex[:8].upper()}"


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
