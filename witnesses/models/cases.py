from functools import cached_property
from uuid import UUID

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from accounts.models import DepartmentRecord, User
from ledger.redaction import BLOCK
from witnesses.limits import LONG_TEXT, SHORT_TEXT
from witnesses.terms import Finding, Status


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

    @cached_property
    def findings(self) -> list[tuple[str, UUID | None, bool]]:
        """Each confirmation or exclusion, whom it is about, and whether it is independent."""
        decided = self.sessions.filter(finding__in=(Finding.EXCLUDED, Finding.CONFIRMED))
        return list(decided.values_list("finding", "finding_about", "independent"))


class Witness(DepartmentRecord):
    case = models.ForeignKey(Case, models.PROTECT, related_name="witnesses")
    name = models.CharField(max_length=SHORT_TEXT)
    contact = models.CharField("contact details", max_length=500, blank=True)
    language = models.CharField(max_length=8, choices=settings.LANGUAGES, default="en")

    class Meta(DepartmentRecord.Meta):
        verbose_name_plural = "witnesses"

    def __str__(self) -> str:
        return f"Witness {self.id.hex[:8].upper()}"

    @property
    def has_open_session(self) -> bool:
        return any(not session.is_closed for session in self.sessions.all())
