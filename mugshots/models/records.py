"""Offenders and their bookings."""

from typing import ClassVar, Self, TypeVar
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db import models

from accounts import customs
from accounts.models import DepartmentRecord, between
from ledger.models import Projection
from mugshots.core import limits
from mugshots.core.looks import LOOKS, in_words
from mugshots.core.names import full_name

M = TypeVar("M", bound=models.Model)


def listed(name: str, *conditions: models.Q, **values: object) -> models.Index:
    """For a list, newest first, of rows that may be few among a million."""
    condition = models.Q(*conditions, **values)
    return models.Index(fields=["department", "position"], condition=condition, name=name)


def _look(field: str) -> models.CharField:
    choices = [(word, in_words(word).capitalize()) for word in LOOKS[field]]
    return models.CharField(max_length=16, choices=choices, blank=True, default="", db_default="")


class Sex(models.TextChoices):
    MALE = "M"
    FEMALE = "F"
    OTHER = "X"


class Unsealed(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        return super().get_queryset().filter(sealed=False)


class Sealable(DepartmentRecord):
    """`objects` and related managers leave sealed rows out, so no query shows one by oversight."""

    sealed = models.BooleanField(db_default=False, editable=False)

    objects: ClassVar[Unsealed[Self]] = Unsealed()
    with_sealed: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta(DepartmentRecord.Meta):
        abstract = True
        indexes = [
            *DepartmentRecord.Meta.indexes,
            models.Index(fields=["id"], condition=models.Q(sealed=True), name="sealed_%(class)ss"),
        ]


class Offender(Sealable):
    """Sealed when every one of the person's bookings is."""

    person_id = models.CharField(
        "person ID",
        max_length=limits.PERSON_ID_LENGTH,
        blank=True,
        help_text="From your records system, if it has one.",
    )
    surname = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    given_names = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    birth_date = models.DateField(null=True, blank=True)
    birth_year = models.PositiveSmallIntegerField(
        "year of birth",
        null=True,
        blank=True,
        validators=between(1850, 2200),
        help_text="If the full date is not known.",
    )
    sex = models.CharField(max_length=1, choices=Sex, blank=True)
    race = models.CharField(
        "recorded race",
        max_length=limits.RACE_LENGTH,
        blank=True,
        help_text="It never ranks a search, nor filters a witness’s viewing.",
    )
    # Every other name that its history gives, oldest first.
    former_names = ArrayField(models.TextField(), db_default=[], editable=False)
    merged_into = models.UUIDField(null=True, editable=False)
    # Registered again by hand, and so not sealed although every booking may be.
    reopened = models.BooleanField(db_default=False, editable=False)
    # See mugshots.core.keys.
    id_key = models.TextField(editable=False)
    name_key = models.TextField(editable=False)

    class Meta(Sealable.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["department", "person_id"],
                condition=~models.Q(person_id=""),
                name="one_offender_a_person_id",
            )
        ]
        indexes = [
            *Sealable.Meta.indexes,
            models.Index(fields=["id_key", "department"], name="offenders_by_id_key"),
            models.Index(
                fields=["name_key", "birth_date"],
                opclasses=["text_pattern_ops", "date_ops"],
                name="offenders_by_name",
            ),
            models.Index(
                fields=["merged_into"],
                condition=models.Q(merged_into__isnull=False),
                name="merged_offenders",
            ),
            models.Index(fields=["department", "sex", "position"], name="offenders_by_sex"),
        ]

    def __str__(self) -> str:
        # No name: this text reaches places that an erasure does not.
        return f"Offender {self.id.hex[:8].upper()}"

    @property
    def holder_id(self) -> UUID:
        """The record that holds this one's bookings: itself, unless it was merged."""
        return self.merged_into or self.id

    def all_records(self) -> models.QuerySet["Offender"]:
        """Every record of this person, this one and sealed ones included."""
        same = models.Q(id=self.holder_id) | models.Q(merged_into=self.holder_id)
        return Offender.with_sealed.filter(same).order_by("position")

    @property
    def name(self) -> str:
        return full_name(self.surname, self.given_names) or "Name not recorded"


class Booking(Sealable):
    offender = models.ForeignKey(Offender, models.CASCADE, related_name="bookings")
    # The offender before any merge, to whom undoing the merge returns it.
    filed_under = models.UUIDField(editable=False)
    booking_number = models.CharField(max_length=limits.BOOKING_NUMBER_LENGTH)
    number_key = models.TextField(editable=False)
    booked_on = models.DateField(null=True, blank=True)
    age = models.PositiveSmallIntegerField(
        "stated age", null=True, blank=True, validators=between(limits.YOUNGEST, limits.OLDEST)
    )
    height_cm = models.PositiveSmallIntegerField(
        "height (cm)",
        null=True,
        blank=True,
        validators=between(limits.SHORTEST_CM, limits.TALLEST_CM),
    )
    weight_kg = models.PositiveSmallIntegerField(
        "weight (kg)",
        null=True,
        blank=True,
        validators=between(limits.LIGHTEST_KG, limits.HEAVIEST_KG),
    )
    weight_lb = models.PositiveSmallIntegerField(
        "weight (lb)", null=True, blank=True, help_text="If it was given in pounds."
    )
    hair = models.CharField(max_length=limits.COLOUR_LENGTH, blank=True)
    eyes = models.CharField(max_length=limits.COLOUR_LENGTH, blank=True)
    build = _look("build")
    complexion = _look("complexion")
    facial_hair = _look("facial_hair")
    glasses = _look("glasses")
    # Kept with the booking at which they were given, so that they are sealed and erased with it.
    aliases = ArrayField(
        models.CharField(max_length=limits.NAME_LENGTH), blank=True, default=list, db_default=[]
    )
    charges = models.TextField(max_length=limits.CHARGES_LENGTH, blank=True)
    marks = models.JSONField("scars, marks and tattoos", blank=True)
    mark_bits = models.IntegerField()
    marks_checked = models.BooleanField(
        "the list of marks is complete",
        default=False,
        help_text="Only then can a filter on marks leave this booking out.",
    )
    # What an import could not read, with the text as it was typed.
    flags = ArrayField(models.TextField(), editable=False)
    # No age is stated, and no birth is recorded. It is searched, though it could be a juvenile's.
    age_unknown = models.BooleanField(db_default=False, editable=False)
    # What its imported row last said of the person, as the JSON of an OffenderDetails.
    person_as_read = models.TextField(db_default="", editable=False)
    seal_order = models.TextField(db_default="", editable=False)
    retained_until = models.DateField(null=True, editable=False)

    class Meta(Sealable.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["department", "booking_number"], name="one_booking_a_number"
            )
        ]
        indexes = [
            *Sealable.Meta.indexes,
            models.Index(fields=["number_key", "department"], name="bookings_by_number_key"),
            models.Index(fields=["department", "booked_on", "position"], name="bookings_by_date"),
            listed("flagged_bookings", ~models.Q(flags=[])),
            listed("bookings_of_no_age", age_unknown=True),
        ]

    def __str__(self) -> str:
        return f"Booking {self.booking_number}"

    @property
    def height(self) -> str:
        return customs.current().height(self.height_cm)

    @property
    def weight(self) -> str:
        return customs.current().weight(self.weight_kg, self.weight_lb)


class FormerKey(Projection):
    """A booking number or person ID that was corrected away, and that old rosters still give."""

    id = models.UUIDField(primary_key=True)
    department_id = models.UUIDField()
    key = models.TextField(db_index=True)
    booking = models.ForeignKey(Booking, models.CASCADE, null=True, related_name="+")
    offender = models.ForeignKey(Offender, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return f"Former key {self.id}"


class Duplicate(DepartmentRecord):
    """Two offenders who may be one person. Only a member of staff decides."""

    class Why(models.TextChoices):
        NAME = "name", "Same name and birth date"
        PHOTO = "photo", "Identical photo"
        IDENTIFIER = "identifier", "An import gave both the same person ID"

    first = models.ForeignKey(Offender, models.CASCADE, related_name="+")
    second = models.ForeignKey(Offender, models.CASCADE, related_name="+")
    why = models.CharField(max_length=16, choices=Why)
    dismissed = models.BooleanField(db_default=False)
    # One record now holds the bookings of both.
    merged = models.BooleanField(db_default=False)

    class Meta(DepartmentRecord.Meta):
        verbose_name = "likely duplicate"
        indexes = [
            *DepartmentRecord.Meta.indexes,
            listed("open_pairs", merged=False, dismissed=False),
            listed("merged_pairs", merged=True),
            listed("dismissed_pairs", dismissed=True),
        ]

    def __str__(self) -> str:
        return f"Pair {self.id.hex[:8].upper()}"

    @property
    def state(self) -> str:
        return "merged" if self.merged else "dismissed" if self.dismissed else "open"
