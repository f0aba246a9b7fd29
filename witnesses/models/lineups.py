from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from accounts.models import Department, DepartmentRecord
from witnesses.events import Shown
from witnesses.models.cases import Case, Witness
from witnesses.models.sessions import WitnessSession
from witnesses.models.suspects import Suspect
from witnesses.terms import Choice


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
