from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from accounts.models import DepartmentRecord, User
from ledger.redaction import BLOCK
from witnesses.events.cases import WitnessDetails
from witnesses.limits import LONG_TEXT, SHORT_TEXT
from witnesses.terms import Status


class Case(DepartmentRecord):
    number = models.CharField("case number", max_length=100)
    offence = models.CharField(max_length=SHORT_TEXT)
    occurred_on = models.DateField(
        "date of the incident", help_text="Witnesses see each person's photo nearest this date."
    )
    occurred_time = models.TimeField("time of the incident", null=True, blank=True)
    place = models.CharField(max_length=SHORT_TEXT, blank=True)
    summary = models.TextField(max_length=LONG_TEXT, blank=True)
    logged_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    status = models.CharField(max_length=16, choices=Status, default=Status.OPEN)
    officers = ArrayField(models.UUIDField())
    restricted = models.BooleanField(help_text="Only the case's officers can see it.")

    class Meta(DepartmentRecord.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["department", "number"],
                # Two numbers may read the same once a name is blacked out of each.
                condition=~models.Q(number__contains=BLOCK),
                name="one_case_a_number",
            )
        ]

    def __str__(self) -> str:
        return f"Case {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("case", args=[self.id])

    @property
    def is_open(self) -> bool:
        return self.status == Status.OPEN


class Perpetrator(DepartmentRecord):
    """One of the unknown people whom a case is about. Its events are in the case's stream."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="perpetrators")
    number = models.PositiveSmallIntegerField()
    label = models.CharField(
        max_length=100, help_text="Their part, such as “the driver”. Witnesses never see it."
    )

    def __str__(self) -> str:
        return f"Perpetrator {self.number}"

    @property
    def title(self) -> str:
        return f"{self} ({self.label})" if self.label else str(self)


class CaseLink(DepartmentRecord):
    """Two cases that may have the same perpetrator. It reads the same from either."""

    first = models.ForeignKey(Case, models.PROTECT, related_name="+")
    second = models.ForeignKey(Case, models.PROTECT, related_name="+")
    removed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Link {self.id.hex[:8].upper()}"


class Witness(DepartmentRecord):
    """One person's record in one case."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="witnesses")
    # The same in all of one person's records: the id of one of them.
    individual = models.UUIDField(db_index=True, editable=False)
    name = models.CharField(max_length=SHORT_TEXT)
    contact = models.CharField("contact details", max_length=500, blank=True)
    language = models.CharField(max_length=8, choices=settings.LANGUAGES, default="en")

    class Meta(DepartmentRecord.Meta):
        verbose_name_plural = "witnesses"

    def __str__(self) -> str:
        return f"Witness {self.id.hex[:8].upper()}"

    @property
    def details(self) -> WitnessDetails:
        return WitnessDetails(**{name: getattr(self, name) for name in WitnessDetails.model_fields})

    @property
    def has_open_session(self) -> bool:
        return any(not session.is_closed for session in self.sessions.all())
