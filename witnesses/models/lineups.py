from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from accounts.models import Department, DepartmentRecord
from mugshots.models import Sex
from witnesses.events import Shown
from witnesses.models.cases import Case, Perpetrator, Witness
from witnesses.models.sessions import WitnessSession
from witnesses.terms import Choice


class Suspect(DepartmentRecord):
    case = models.ForeignKey(Case, models.PROTECT, related_name="suspects")
    perpetrator = models.ForeignKey(Perpetrator, models.PROTECT, related_name="suspects")
    grounds = models.TextField(max_length=2000)
    offender = models.UUIDField(null=True, db_index=True)
    # For someone never booked. No Photo row exists, so no search can reach the image.
    name = models.CharField(max_length=200)
    sex = models.CharField(max_length=1, choices=Sex, blank=True)
    original_sha256 = models.CharField(max_length=64)
    shown_sha256 = models.CharField(max_length=64)
    # The investigator's ratings by feature, for what no coder has rated. None is "not visible".
    looks = models.JSONField(default=dict)
    cleared = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Suspect {self.id.hex[:8].upper()}"

    @property
    def person(self) -> UUID:
        """The id under which showings record them."""
        return self.offender or self.id


class Lineup(DepartmentRecord):
    """One suspect and their fillers, for one witness. A witness session presents it, once."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="lineups")
    witness = models.ForeignKey(Witness, models.PROTECT, related_name="lineups")
    suspect = models.ForeignKey(Suspect, models.PROTECT, related_name="lineups")
    grounds = models.TextField(max_length=2000)
    mode = models.CharField(max_length=16, choices=Department.Lineup)
    description = models.JSONField()
    suspect_photo = models.JSONField()
    fillers = models.JSONField()
    # People whom the investigator swapped out, and who are offered last from then on.
    passed_over = ArrayField(models.UUIDField(), default=list)
    discarded = models.BooleanField(default=False)

    session = models.OneToOneField(WitnessSession, models.PROTECT, null=True, related_name="lineup")
    order = models.JSONField(default=list)
    on_paper = models.BooleanField(default=False)
    fairness = models.JSONField(null=True)
    outcome = models.CharField(max_length=16, choices=Choice, blank=True)
    seconds = models.FloatField("seconds to decide", null=True)
    confidence = models.PositiveSmallIntegerField(null=True)
    # Whether the suspect was the perpetrator. None until that is known independently of the pick.
    guilty = models.BooleanField(null=True)

    def __str__(self) -> str:
        return f"Lineup {self.id.hex[:8].upper()}"

    def get_absolute_url(self) -> str:
        return reverse("lineup", args=[self.id])

    @property
    def is_draft(self) -> bool:
        return self.session_id is None and not self.discarded

    @property
    def has_ended(self) -> bool:
        """Until then staff see neither the order nor the outcome."""
        return bool(self.session and self.session.is_closed)

    @property
    def members(self) -> list[Shown]:
        """The suspect, then the fillers."""
        return [Shown(**each) for each in (self.suspect_photo, *self.fillers)]

    @property
    def drawn(self) -> list[Shown]:
        return [Shown(**each) for each in self.order]
