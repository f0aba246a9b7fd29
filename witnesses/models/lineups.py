from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from accounts.models import Department, DepartmentRecord
from witnesses.events.lineup_changes import Cover, changes_in_words
from witnesses.events.lineups import Loss, losses_in_words
from witnesses.events.viewings import Shown
from witnesses.limits import PARAGRAPH
from witnesses.models.cases import Case, Witness
from witnesses.models.sessions import Showing, WitnessSession
from witnesses.models.suspects import Suspect
from witnesses.terms import Choice, Verdict


class Lineup(DepartmentRecord):
    """One suspect and their fillers, for one witness. A witness session presents it, once."""

    case = models.ForeignKey(Case, models.PROTECT, related_name="lineups")
    witness = models.ForeignKey(Witness, models.PROTECT, related_name="lineups")
    suspect = models.ForeignKey(Suspect, models.PROTECT, related_name="lineups")
    grounds = models.TextField(max_length=PARAGRAPH)
    mode = models.CharField(max_length=16, choices=Department.Lineup)
    description = models.JSONField()
    suspect_photo = models.JSONField()
    fillers = models.JSONField()
    # People whom the investigator swapped out, and who are offered last from then on.
    passed_over = ArrayField(models.UUIDField(), default=list)
    discarded = models.BooleanField(default=False)
    # How the suspect's photo is cut from its original. Null is as it is framed in the records.
    framing = models.JSONField(null=True)
    # What is done to all the photos alike.
    grey = models.BooleanField(default=False)
    covers = models.JSONField(default=list)
    # The hashes of the changed copies, which are made and stored when the order is drawn.
    files = ArrayField(models.TextField(), default=list)

    session = models.OneToOneField(WitnessSession, models.PROTECT, null=True, related_name="lineup")
    order = models.JSONField(default=list)
    on_paper = models.BooleanField(default=False)
    fairness = models.JSONField(null=True)
    outcome = models.CharField(max_length=16, choices=Choice, blank=True)
    seconds = models.FloatField("seconds to decide", null=True)
    confidence = models.PositiveSmallIntegerField(null=True)
    # Whether the suspect was the perpetrator. None until that is known independently of the pick.
    guilty = models.BooleanField(null=True)
    # Of the instructions on a printed lineup's form.
    printed_version = models.PositiveSmallIntegerField(default=1)
    # As written on a printed lineup's form, where they were.
    instructed_at = models.DateTimeField(null=True)
    answered_at = models.DateTimeField(null=True)

    voided_at = models.DateTimeField(null=True)
    voided_afterwards = models.BooleanField(default=False)
    losses = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Lineup {self.reference}"

    def get_absolute_url(self) -> str:
        return reverse("lineup", args=[self.id])

    @property
    def reference(self) -> str:
        return self.id.hex[:8].upper()

    @property
    def is_draft(self) -> bool:
        return self.session_id is None and not self.discarded

    @property
    def is_void(self) -> bool:
        return self.voided_at is not None

    @property
    def lost(self) -> list[Loss]:
        return [Loss(**each) for each in self.losses]

    @property
    def void_reason(self) -> str:
        return losses_in_words(self.lost)

    @property
    def is_sequential(self) -> bool:
        return self.mode == Department.Lineup.SEQUENTIAL

    @property
    def members(self) -> list[Shown]:
        """The suspect, then the fillers, each with their photo before any change."""
        return [Shown(**each) for each in (self.suspect_photo, *self.fillers)]

    @property
    def drawn(self) -> list[Shown]:
        """In the witness's order, each with their photo as it is shown."""
        return [Shown(**each) for each in self.order]

    @property
    def spots(self) -> tuple[Cover, ...]:
        return tuple(Cover(**each) for each in self.covers)

    @property
    def changes_in_words(self) -> list[str]:
        cropped = ["The suspect's photo was cropped."] * bool(self.framing)
        return cropped + changes_in_words(self.grey, len(self.covers))

    def original_of(self, shown: Shown | Showing) -> str:
        """The hash of that member's photo before any change, or "" if it was expunged."""
        return next(each.sha256 for each in self.members if each.photo == shown.photo)

    @property
    def copies(self) -> dict[str, str]:
        """By the hash of each changed copy, that of the photo from which it was made."""
        made = {each.sha256: self.original_of(each) for each in self.drawn if each.sha256}
        return {copy: original for copy, original in made.items() if copy != original}

    def choice_made(self) -> Choice:
        """By the answers so far. Only a witness who ruled out every photo has rejected it."""
        assert self.session
        if picked := self.session.showings.filter(verdict=Verdict.PICKED).first():
            return Choice.SUSPECT if picked.photo == self.members[0].photo else Choice.FILLER
        unsure = self.session.pages.filter(verdict=Verdict.CANNOT_SAY).exists()
        return Choice.CANNOT_SAY if unsure else Choice.REJECTION
