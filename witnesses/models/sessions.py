from datetime import UTC, datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils.functional import cached_property

from accounts.models import DepartmentRecord, between
from mugshots.models import Catalogue
from retrieval.filters import SearchFilters
from retrieval.particulars import Particulars
from retrieval.results import Result
from witnesses.events.sessions import Conditions
from witnesses.limits import PARAGRAPH
from witnesses.models.cases import Case, Perpetrator, Witness
from witnesses.terms import CLOSED, Finding, Kind, Outcome, Stage, Verdict

EXPOSURE = timedelta(seconds=10)


def _dated(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [each | {"at": datetime.fromtimestamp(each["at"], UTC)} for each in entries]


class WitnessSession(DepartmentRecord):
    """One sitting of one witness, or a drill. It keeps the terms that it began with.

    Offenders appear here and below as bare ids, which outlive an expungement and say nothing.
    """

    witness = models.ForeignKey(Witness, models.PROTECT, null=True, related_name="sessions")
    kind = models.CharField(max_length=16, choices=Kind)
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="sessions")
    perpetrator = models.ForeignKey(Perpetrator, models.PROTECT, null=True, related_name="sessions")
    stage = models.CharField(max_length=16, choices=Stage)
    catalogue = models.ForeignKey(Catalogue, models.PROTECT, related_name="+", db_index=False)
    feature_set = models.PositiveIntegerField(null=True)
    selected = ArrayField(models.TextField())
    pinned = ArrayField(models.TextField())
    excluded = ArrayField(models.TextField())
    interview = models.CharField(max_length=16)
    viewing_cap = models.PositiveSmallIntegerField()
    # In this witness's earlier viewings, which count towards the same cap.
    viewed_before = models.PositiveSmallIntegerField()
    page_size = models.PositiveSmallIntegerField()
    incident = models.DateField()
    seed = models.BigIntegerField()
    filters = models.JSONField(default=dict)
    # False for a witness who had already seen photos, and for a study's test searches.
    trains = models.BooleanField()
    language = models.CharField(max_length=8, choices=settings.LANGUAGES)
    # No ranking: whoever passes the filters, newest bookings first.
    by_filters = models.BooleanField()
    conditions = models.JSONField(null=True)
    # The latest StandingFound, once a viewing or a lineup has ended.
    administration = models.JSONField(null=True)
    # Of its report: {"username", "at"}.
    signatures = models.JSONField(default=list)
    hours_since_incident = models.PositiveIntegerField(null=True)
    # For a description taken on paper: {"taken_at", "taken_by", "after_photos"}.
    paper = models.JSONField(null=True)

    statements = models.JSONField(default=list)
    # Read in the statements: {"statement", "fact", "key", "value", "start", "end"}.
    proposals = models.JSONField(default=list)
    instructions_version = models.PositiveSmallIntegerField(null=True)
    photos_seen = models.PositiveSmallIntegerField(default=0)
    outcome = models.CharField(max_length=16, choices=Outcome, blank=True)
    picked = models.UUIDField(null=True)
    confidence = models.PositiveSmallIntegerField(null=True, validators=between(0, 100))
    confidence_words = models.TextField("confidence in their own words", max_length=PARAGRAPH)
    closed_at = models.DateTimeField(null=True)

    finding = models.CharField(max_length=16, choices=Finding, blank=True)
    finding_about = models.UUIDField(null=True)
    basis = models.TextField(max_length=PARAGRAPH)
    independent = models.BooleanField(default=False)
    # Who was really described: a drill's target, or someone confirmed independently of the pick.
    target = models.UUIDField(null=True)

    target_photo = models.UUIDField(null=True)
    target_absent = models.BooleanField(default=False)
    study_search = models.TextField()
    delay_seconds = models.PositiveIntegerField(default=0)
    target_shown_at = models.DateTimeField(null=True)

    # Of its stream. Only a query that reads it along with the row sets it.
    version: int

    class Meta(DepartmentRecord.Meta):
        indexes = [
            *DepartmentRecord.Meta.indexes,
            models.Index(
                fields=["department", "study_search"],
                condition=~models.Q(study_search=""),
                name="drills_by_study_search",
            ),
        ]

    def __str__(self) -> str:
        return f"{'Drill' if self.is_drill else 'Witness session'} {self.id.hex[:8].upper()}"

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.id])

    @property
    def is_drill(self) -> bool:
        return self.kind == Kind.DRILL

    @property
    def is_lineup(self) -> bool:
        return self.kind == Kind.LINEUP

    @property
    def in_fixed_order(self) -> bool:
        """A description alone is for choosing fillers, not for telling the gallery apart."""
        return self.interview == "fixed" or self.kind == Kind.DESCRIPTION

    @property
    def lacks_conditions(self) -> bool:
        return self.conditions is None and self.kind in (Kind.VIEWING, Kind.LINEUP)

    @property
    def noted(self) -> Conditions | None:
        """A tick for "blind" declared no knowledge of the suspect, and no more than that."""
        if not self.conditions:
            return None
        stored = dict(self.conditions)
        return Conditions.model_validate({"knows_suspect": not stored.pop("blind", True)} | stored)

    @property
    def dated_statements(self) -> list[dict[str, Any]]:
        return _dated(self.statements)

    @property
    def dated_signatures(self) -> list[dict[str, Any]]:
        return _dated(self.signatures)

    @property
    def is_closed(self) -> bool:
        return self.stage in CLOSED

    @property
    def photos_left(self) -> int:
        return max(0, self.viewing_cap - self.viewed_before - self.photos_seen)

    @property
    def rejected(self) -> bool:
        """The viewing ended with no pick, and the witness did say of a page that no one was it."""
        if self.outcome == Outcome.SIMILAR:
            return any(page.verdict == Verdict.NONE for page in self.pages.all())
        return self.outcome == Outcome.NO_PICK

    @property
    def photos_disclosed(self) -> int:
        """The count as staff may know it: in an open lineup, it would give an early pick away."""
        return 0 if self.is_lineup and not self.is_closed else self.photos_seen

    @property
    def drill_verdict(self) -> str:
        if self.picked:
            return "Hit" if self.picked == self.target else "False alarm"
        if not self.rejected:
            return self.get_outcome_display()
        return "Correct rejection" if self.target_absent else "No pick"

    @property
    def search_filters(self) -> SearchFilters:
        return SearchFilters(**self.filters)

    @property
    def describe_from(self) -> datetime | None:
        """When a drill's volunteer may start to describe the target."""
        shown = self.target_shown_at
        return shown and shown + EXPOSURE + timedelta(seconds=self.delay_seconds)

    @cached_property
    def search(self) -> "Search":
        """The current one. Each revision of the answers starts another. A lineup has none."""
        return self.searches.latest("number")


class Search(DepartmentRecord):
    """One set of answers and, once they are locked, the order that they gave."""

    session = models.ForeignKey(WitnessSession, models.PROTECT, related_name="searches")
    number = models.PositiveSmallIntegerField()
    # In the order asked: {"feature", "why", "enough", "answered", "value", "certain"}, and
    # "left" for one that was put with a count of those to come.
    questions = models.JSONField()
    particulars = models.JSONField(default=dict)
    # What was made of the session's proposals: {"decisions", "on_paper"}.
    confirmation = models.JSONField(null=True)
    # Groups of the catalogue. Null until the witness has been asked.
    stood_out = models.JSONField(null=True)
    filters = models.JSONField(null=True)
    ranked = models.JSONField(null=True)
    model = models.CharField(max_length=32)
    target_rank = models.FloatField(null=True)

    class Meta(DepartmentRecord.Meta):
        verbose_name_plural = "searches"

    @property
    def answers(self) -> dict[str, int]:
        return {q["feature"]: q["value"] for q in self.questions if q["value"]}

    @property
    def said(self) -> Particulars:
        return Particulars(**self.particulars)

    @property
    def certain(self) -> list[str]:
        return [q["feature"] for q in self.questions if q["certain"]]

    @cached_property
    def result(self) -> Result | None:
        return Result(**self.ranked) if self.ranked else None


class Page(DepartmentRecord):
    session = models.ForeignKey(WitnessSession, models.PROTECT, related_name="pages")
    search = models.ForeignKey(Search, models.PROTECT, null=True, related_name="pages")
    number = models.PositiveSmallIntegerField()
    verdict = models.CharField(max_length=16, choices=Verdict, blank=True)
    answered_at = models.DateTimeField(null=True)
    # When it last came back, having been left unanswered.
    reopened_at = models.DateTimeField(null=True)

    @property
    def on_paper(self) -> bool:
        return self.session.is_lineup and self.session.lineup.on_paper

    @property
    def shown_at(self) -> datetime | None:
        """On paper only the form can say. The photos follow the signing of the instructions."""
        return self.session.lineup.instructed_at if self.on_paper else self.created_at

    @property
    def answer_time(self) -> datetime | None:
        return self.session.lineup.answered_at if self.on_paper else self.answered_at


class Showing(DepartmentRecord):
    """One person's photo in one place on a page, of a viewing or of a lineup."""

    session = models.ForeignKey(WitnessSession, models.PROTECT, related_name="showings")
    page = models.ForeignKey(Page, models.PROTECT, related_name="showings")
    place = models.PositiveSmallIntegerField()
    rank = models.PositiveSmallIntegerField(null=True)
    offender = models.UUIDField(db_index=True)
    photo = models.UUIDField()
    sha256 = models.CharField(max_length=64)
    # PICKED, SIMILAR or empty.
    verdict = models.CharField(max_length=16, choices=Verdict, blank=True)

    class Meta(DepartmentRecord.Meta):
        indexes = [
            *DepartmentRecord.Meta.indexes,
            models.Index(
                fields=["photo"], condition=models.Q(verdict="picked"), name="picks_by_photo"
            ),
        ]


class Credential(models.Model):
    """A one-time code, or the token that it became. No projection: events hold no secrets."""

    session = models.OneToOneField(WitnessSession, models.CASCADE, primary_key=True)
    digest = models.CharField(max_length=64, unique=True)
    redeemed = models.BooleanField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Credential for {self.session_id}"
