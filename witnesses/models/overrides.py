from django.db import models

from accounts.models import DepartmentRecord, User
from witnesses.limits import PARAGRAPH
from witnesses.models.cases import Case, Witness
from witnesses.models.lineups import Lineup
from witnesses.models.sessions import WitnessSession
from witnesses.models.suspects import Suspect
from witnesses.terms import Decision, Waiver


class Override(DepartmentRecord):
    """A supervisor's leave to depart from a rule, for one witness session."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="overrides")
    witness = models.ForeignKey(Witness, models.PROTECT, related_name="overrides")
    kind = models.CharField(max_length=16, choices=Waiver)
    # Whose lineup it is for. None for a viewing.
    suspect = models.ForeignKey(Suspect, models.PROTECT, null=True, related_name="+")
    # None also where it was asked for before overrides named their lineup.
    lineup = models.ForeignKey(Lineup, models.PROTECT, null=True, related_name="overrides")
    reason = models.TextField(max_length=PARAGRAPH)
    requested_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decision = models.CharField(max_length=16, choices=Decision, default=Decision.PENDING)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    decision_reason = models.TextField("supervisor's reason", max_length=PARAGRAPH)
    session = models.ForeignKey(WitnessSession, models.PROTECT, null=True, related_name="overrides")

    def __str__(self) -> str:
        return f"Override {self.id.hex[:8].upper()}"
