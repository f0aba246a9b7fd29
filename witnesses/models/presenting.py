from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.urls import reverse

from accounts.models import DepartmentRecord, User
from witnesses.models.cases import Case
from witnesses.models.lineups import Lineup
from witnesses.terms import Status


class AssignmentQuerySet(models.QuerySet["Assignment"]):
    def unfinished(self) -> "AssignmentQuerySet":
        """Those whose lineup is still to be presented, or whose report is still to be signed."""
        live = self.filter(taken_back=False, signed=False, lineup__discarded=False)
        return live.exclude(case__status=Status.CLOSED, lineup__session=None)

    def to_present(self) -> "AssignmentQuerySet":
        return self.unfinished().filter(lineup__session__closed_at=None)


class Assignment(DepartmentRecord):
    """One officer's charge of one lineup. Assigning it again makes another."""

    class State(models.TextChoices):
        TO_START = "to_start"
        OPEN = "open"
        TO_SIGN = "to_sign"
        SIGNED = "signed"
        TAKEN_BACK = "taken_back"
        DISCARDED = "discarded"

    case = models.ForeignKey(Case, models.PROTECT, related_name="assignments")
    lineup = models.ForeignKey(Lineup, models.PROTECT, related_name="assignments")
    officer = models.ForeignKey(User, models.PROTECT, related_name="+")
    assigned_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    taken_back = models.BooleanField(default=False)
    signed = models.BooleanField(default=False)
    # The two guards on a blind officer, who may give up either.
    hides_case = models.BooleanField()
    warns = models.BooleanField()

    objects = AssignmentQuerySet.as_manager()

    class Meta(DepartmentRecord.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["lineup"], condition=models.Q(taken_back=False), name="one_officer_a_lineup"
            )
        ]

    def __str__(self) -> str:
        return str(self.lineup)

    def get_absolute_url(self) -> str:
        return reverse("assignment", args=[self.id])

    @property
    def state(self) -> State:
        if self.taken_back or self.signed:
            return self.State.TAKEN_BACK if self.taken_back else self.State.SIGNED
        if (session := self.lineup.session) is None:
            return self.State.DISCARDED if self.lineup.discarded else self.State.TO_START
        return self.State.TO_SIGN if session.is_closed else self.State.OPEN


class Sighting(DepartmentRecord):
    """People whose name or photo an officer was shown, as bare ids."""

    user = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    people = ArrayField(models.UUIDField())

    class Meta(DepartmentRecord.Meta):
        indexes = [
            *DepartmentRecord.Meta.indexes,
            models.Index(fields=["user", "created_at"], name="sightings_by_user"),
            GinIndex(fields=["people"], name="sightings_by_person"),
        ]

    def __str__(self) -> str:
        return f"Sighting {self.position}"
