"""No sentence here names an offender, so a timeline cannot unblind whoever runs the session."""

from datetime import date, datetime
from uuid import UUID

from ledger.registry import Event, Value
from ledger.validation import in_words
from retrieval.filters import SearchFilters
from retrieval.results import Coverage, Result
from witnesses.terms import Ending, Finding, Outcome, Verdict, Why


class CaseDetails(Value):
    number: str
    offence: str
    occurred_on: date
    place: str = ""
    summary: str = ""


class CaseLogged(Event, name="witnesses.case_logged"):
    details: CaseDetails

    def sentence(self) -> str:
        return f"Case {self.details.number} was logged: {self.details.offence}."


class CaseCorrected(Event, name="witnesses.case_corrected"):
    details: CaseDetails
    changed: tuple[str, ...]

    def sentence(self) -> str:
        return f"The case was corrected: {in_words(self.changed)}."


class WitnessDetails(Value):
    name: str
    contact: str = ""


class WitnessAdded(Event, name="witnesses.witness_added"):
    case: UUID
    details: WitnessDetails

    def sentence(self) -> str:
        return f"{self.details.name} was added as a witness."


class WitnessCorrected(Event, name="witnesses.witness_corrected"):
    details: WitnessDetails
    changed: tuple[str, ...]

    def sentence(self) -> str:
        return f"{self.details.name}'s details were corrected: {in_words(self.changed)}."


class Terms(Value):
    """Fixed when a session starts, whatever the department or the nightly run does later."""

    catalogue_id: UUID
    feature_set: int | None
    selected: list[str]
    pinned: list[str]
    excluded: list[str]
    interview: str
    viewing_cap: int
    page_size: int
    incident: date
    seed: int
    trains: bool


class SessionStarted(Event, name="witnesses.session_started"):
    witness: UUID
    terms: Terms

    def sentence(self) -> str:
        return "A witness session was started."


class DrillStarted(Event, name="witnesses.drill_started"):
    target: UUID
    target_photo: UUID
    delay_seconds: int
    # Set when the answers come from a study's table and no volunteer sits.
    study_search: str
    terms: Terms

    def sentence(self) -> str:
        source = f" from study search {self.study_search}" if self.study_search else ""
        return f"A drill was started{source}."


class TargetShown(Event, name="witnesses.target_shown"):
    def sentence(self) -> str:
        return "The volunteer was shown the target."


class FiltersSet(Event, name="witnesses.filters_set"):
    filters: SearchFilters
    coverage: Coverage

    def sentence(self) -> str:
        left = self.coverage.remaining
        return f"Filters were set ({self.filters.in_words()}), leaving {left:,} people."


class CodeIssued(Event, name="witnesses.code_issued"):
    expires_at: datetime

    def sentence(self) -> str:
        return "A one-time code was issued, and any earlier access ended."


class WitnessAdmitted(Event, name="witnesses.witness_admitted"):
    expires_at: datetime

    def sentence(self) -> str:
        return "A device was opened for the witness, under their own credential."


class StatementGiven(Event, name="witnesses.statement_given"):
    text: str
    addition: bool

    def sentence(self) -> str:
        did = "added to their description" if self.addition else "described the person"
        return f"The witness {did}: “{self.text}”"


class InstructionsAcknowledged(Event, name="witnesses.instructions_acknowledged"):
    version: int
    text: tuple[str, ...]

    def sentence(self) -> str:
        return f"The witness acknowledged the instructions (version {self.version})."


class QuestionAsked(Event, name="witnesses.question_asked"):
    feature: str
    why: Why
    # The witness was told, with this question, that they could stop.
    enough: bool

    def sentence(self) -> str:
        return f"The witness was asked about {in_words((self.feature,))}, {self.why.label}."


class AnswersGiven(Event, name="witnesses.answers_given"):
    answers: dict[str, int | None]
    certain: tuple[str, ...]
    changed: tuple[str, ...]
    # For answers that no QuestionAsked preceded.
    unasked: Why

    def sentence(self) -> str:
        parts = (
            f"{in_words((key,))} {'changed to ' * (key in self.changed)}"
            f"{value or '“don’t know”'}{' (certain)' * (key in self.certain)}"
            for key, value in self.answers.items()
        )
        return f"The witness answered: {'; '.join(parts)}."


class SearchRun(Event, name="witnesses.search_run"):
    filters: SearchFilters
    result: Result

    def sentence(self) -> str:
        covered = self.result.coverage
        return (
            f"The answers were locked, and {covered.remaining:,} people were ranked by "
            f"{self.result.model}. {covered.uncoded:,} without a coding were left out."
        )


class Shown(Value):
    offender: UUID
    photo: UUID
    sha256: str
    rank: int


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
        return f"The witness answered page {self.number}: “{self.verdict.label}”{picked}.{marked}"


class RevisionStarted(Event, name="witnesses.revision_started"):
    def sentence(self) -> str:
        return "The witness went back to change their answers, which starts a linked search."


class OutcomeRecorded(Event, name="witnesses.outcome_recorded"):
    outcome: Outcome
    ending: Ending
    picked: UUID | None

    def sentence(self) -> str:
        return (
            f"The viewing ended because {self.ending.label}. Outcome: {self.outcome.label.lower()}."
        )


class ConfidenceStated(Event, name="witnesses.confidence_stated"):
    percent: int
    words: str

    def sentence(self) -> str:
        return f"The witness stated their confidence as {self.percent} of 100: “{self.words}”"


class StudyDrillScored(Event, name="witnesses.study_drill_scored"):
    def sentence(self) -> str:
        return "The drill was scored by the target's rank. No photo was shown."


class SessionAbandoned(Event, name="witnesses.session_abandoned"):
    reason: str

    def sentence(self) -> str:
        return f"The witness session was abandoned: “{self.reason}”"


class Adjudicated(Event, name="witnesses.adjudicated"):
    finding: Finding
    offender: UUID | None
    basis: str
    independent: bool

    def sentence(self) -> str:
        relation = "independent of" if self.independent else "not independent of"
        return f"Adjudicated as {self.finding}, on a basis {relation} the pick: “{self.basis}”"
