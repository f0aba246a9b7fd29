from datetime import date, datetime
from uuid import UUID

from django.utils.translation import get_language_info

from accounts import customs
from ledger.registry import Event, Value
from ledger.typed_text import TypedText
from ledger.validation import in_words
from retrieval.filters import SearchFilters
from retrieval.results import SearchCoverage
from witnesses import instruction_versions
from witnesses.terms import Familiarity, Kind, Why


class Terms(Value):
    """Fixed when a session starts, whatever the department or the nightly run does later."""

    catalogue_id: UUID
    feature_set: int | None
    selected: list[str]
    pinned: list[str]
    excluded: list[str]
    interview: str
    viewing_cap: int
    viewed_before: int = 0
    page_size: int
    incident: date
    seed: int
    trains: bool
    language: str
    by_filters: bool


class _Circumstances(Value):
    view: TypedText
    familiarity: Familiarity
    present: TypedText
    why_not_blind: TypedText = ""
    recording: TypedText = ""
    why_no_recording: TypedText = ""
    interpreter: TypedText = ""
    distance_m: int | None = None
    duration_seconds: int | None = None


class Conditions(_Circumstances):
    """How the witness saw the person, and how this session is being run."""

    # What no log can show. Either lowers the administrator's standing.
    knows_suspect: bool = False
    sees_screen: bool = False


class TickedConditions(_Circumstances):
    """As the first release stored them, when an officer could simply tick "blind"."""

    blind: bool


class SessionStarted(Event, name="witnesses.session_started"):
    witness: UUID
    perpetrator: UUID
    kind: Kind
    terms: Terms

    def sentence(self) -> str:
        return f"A witness session was started: {self.kind.label.lower()}."


class TickedConditionsRecorded(Event, name="witnesses.conditions_recorded"):
    conditions: TickedConditions
    hours_since_incident: int

    def sentence(self) -> str:
        blind = "blind" if self.conditions.blind else "not blind"
        recorded = "recorded" if self.conditions.recording else "not recorded"
        return (
            f"The conditions were noted. The administrator was declared {blind}; "
            f"the session is {recorded}."
        )


class ConditionsRecorded(Event, name="witnesses.conditions_recorded", schema=2):
    conditions: Conditions
    hours_since_incident: int

    def sentence(self) -> str:
        recorded = "recorded" if self.conditions.recording else "not recorded"
        knows = " The administrator declared that they know the suspect."
        return (
            f"The conditions were noted. The session is {recorded}."
            f"{knows * self.conditions.knows_suspect}"
        )


class SessionResumed(Event, name="witnesses.session_resumed"):
    def sentence(self) -> str:
        return "The witness session was resumed where it had stopped."


class LanguageChosen(Event, name="witnesses.language_chosen"):
    language: str

    def sentence(self) -> str:
        return f"The witness chose to go on in {get_language_info(self.language)['name']}."


class PaperDescriptionRecorded(Event, name="witnesses.paper_description_recorded"):
    """The words and answers follow in events of their own, under the officer's name."""

    taken_at: datetime
    taken_by: TypedText
    after_photos: bool

    def sentence(self) -> str:
        when = "after" if self.after_photos else "before"
        return (
            f"A description was entered from paper. {self.taken_by} took it, "
            f"{when} the witness had seen photos."
        )


class DescriptionCompleted(Event, name="witnesses.description_completed"):
    def sentence(self) -> str:
        return "The description was completed and locked. No photo was shown."


class DrillStarted(Event, name="witnesses.drill_started"):
    target: UUID
    target_photo: UUID
    target_absent: bool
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
    coverage: SearchCoverage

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
    text: TypedText
    addition: bool

    def sentence(self) -> str:
        did = "added to their description" if self.addition else "described the person"
        return f"The witness {did}: “{self.text}”"


class InstructionsAcknowledged(Event, name="witnesses.instructions_acknowledged"):
    version: int
    language: str
    # Exactly as shown.
    text: tuple[str, ...]

    def sentence(self) -> str:
        language = get_language_info(self.language)["name"]
        version = instruction_versions.in_words(self.version)
        return f"The witness acknowledged the instructions ({version}, in {language})."


class QuestionAsked(Event, name="witnesses.question_asked"):
    feature: str
    why: Why
    # The witness was told, with this question, that they could stop.
    enough: bool

    def sentence(self) -> str:
        return f"The witness was asked about {in_words((self.feature,))}, {self.why.label}."


class QuestionAskedWithProgress(QuestionAsked, name="witnesses.question_asked", schema=2):
    # About how many questions would come before the offer to stop, this one included.
    left: int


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


class IncidentCorrected(Event, name="witnesses.incident_corrected"):
    incident: date
    # None while the conditions are not yet recorded.
    hours_since_incident: int | None

    def sentence(self) -> str:
        day = customs.current().day(self.incident)
        return f"Before any photo, the session took up the corrected time of the incident ({day})."


class LanguageCorrected(Event, name="witnesses.language_corrected"):
    language: str

    def sentence(self) -> str:
        name = get_language_info(self.language)["name"]
        return f"Before any photo, the session took up the witness's corrected language ({name})."
