from uuid import UUID

from ledger.registry import Event, Value
from ledger.typed_text import TypedText
from retrieval.filters import SearchFilters
from retrieval.results import BY_FILTERS, Result
from witnesses.terms import Ending, Outcome, Verdict


class SearchRun(Event, name="witnesses.search_run"):
    filters: SearchFilters
    result: Result

    def sentence(self) -> str:
        covered = self.result.coverage
        if self.result.model == BY_FILTERS:
            return f"{covered.remaining:,} people passed the filters. Newest bookings come first."
        were = "was" if covered.uncoded == 1 else "were"
        uncoded = f" {covered.uncoded:,} without a coding {were} left out." * bool(covered.uncoded)
        return (
            f"The answers were locked, and {covered.remaining:,} people were ranked by "
            f"{self.result.model}.{uncoded}"
        )


class Shown(Value):
    offender: UUID
    photo: UUID
    sha256: str
    # None in a lineup.
    rank: int | None = None


class PageShown(Event, name="witnesses.page_shown"):
    number: int
    # In the order of their places on the page, from place 1.
    photos: tuple[Shown, ...]

    def sentence(self) -> str:
        count = len(self.photos)
        return f"Page {self.number} was shown, with {count} photo{'s' * (count != 1)}."


class PageAnswered(Event, name="witnesses.page_answered"):
    number: int
    verdict: Verdict
    picked: int | None
    similar: tuple[int, ...]

    def sentence(self) -> str:
        picked = f" (photo {self.picked})" if self.picked else ""
        similar = ", ".join(map(str, self.similar))
        marked = f" Marked as similar: photo {similar}." if similar else ""
        if self.verdict == Verdict.UNANSWERED:
            return f"The witness left page {self.number} unanswered.{marked}"
        return f"The witness answered page {self.number}: “{self.verdict.label}”{picked}.{marked}"


class PageReopened(Event, name="witnesses.page_reopened"):
    """The same photos in the same places, so they count once towards the cap."""

    number: int

    def sentence(self) -> str:
        return f"Page {self.number}, which the witness had left unanswered, was shown again."


class RevisionStarted(Event, name="witnesses.revision_started"):
    def sentence(self) -> str:
        return "The witness went back to change their answers, which starts a linked search."


class OutcomeRecorded(Event, name="witnesses.outcome_recorded"):
    outcome: Outcome
    ending: Ending
    picked: UUID | None

    def sentence(self) -> str:
        ended = f"The viewing ended because {self.ending.label}."
        # Older events say this also of a witness who answered nothing. The pages tell which.
        if (self.outcome, self.ending) == (Outcome.CANNOT_SAY, Ending.STOPPED):
            return ended
        return f"{ended} Outcome: {self.outcome.label.lower()}."


class ConfidenceStated(Event, name="witnesses.confidence_stated"):
    percent: int
    words: TypedText

    def sentence(self) -> str:
        return f"The witness stated their confidence as {self.percent} of 100: “{self.words}”"


class StudyDrillScored(Event, name="witnesses.study_drill_scored"):
    def sentence(self) -> str:
        return "The drill was scored by the target's rank. No photo was shown."


class SessionAbandoned(Event, name="witnesses.session_abandoned"):
    reason: TypedText

    def sentence(self) -> str:
        return f"The witness session was abandoned: “{self.reason}”"


class MarksChanged(Event, name="witnesses.marks_changed"):
    """The "Looks similar" ticks of a page that has no answer yet. Its answer has the last word."""

    number: int
    # Places on the page.
    ticked: tuple[int, ...]
    unticked: tuple[int, ...]

    def sentence(self) -> str:
        changes = " and ".join(
            f"{did} photo {', '.join(map(str, places))}"
            for did, places in (
                ("ticked “Looks similar” under", self.ticked),
                ("took the “Looks similar” tick off", self.unticked),
            )
            if places
        )
        return f"On page {self.number}, the witness {changes}."
