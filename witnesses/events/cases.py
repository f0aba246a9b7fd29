from datetime import date, time
from uuid import UUID

from ledger.registry import Event, Value
from ledger.typed_text import TypedText
from ledger.validation import in_words
from witnesses.terms import Waiver


class CaseDetails(Value):
    number: TypedText
    offence: TypedText
    occurred_on: date
    occurred_time: time | None = None
    place: TypedText = ""
    summary: TypedText = ""


class CaseLogged(Event, name="witnesses.case_logged"):
    details: CaseDetails
    officers: tuple[UUID, ...]
    restricted: bool

    def sentence(self) -> str:
        return f"Case {self.details.number} was logged: {self.details.offence}."


class CaseCorrected(Event, name="witnesses.case_corrected"):
    details: CaseDetails
    changed: tuple[str, ...]

    def sentence(self) -> str:
        return f"The case was corrected: {in_words(self.changed)}."


class CaseAssigned(Event, name="witnesses.case_assigned"):
    officers: tuple[UUID, ...]
    usernames: tuple[str, ...]
    restricted: bool

    def sentence(self) -> str:
        reach = "restricted to them" if self.restricted else "open to every investigator"
        return f"The case's officers are now: {', '.join(self.usernames) or 'none'}. It is {reach}."


class CaseClosed(Event, name="witnesses.case_closed"):
    reason: TypedText

    def sentence(self) -> str:
        return f"The case was closed: “{self.reason}”"


class CaseReopened(Event, name="witnesses.case_reopened"):
    reason: TypedText

    def sentence(self) -> str:
        return f"The case was reopened: “{self.reason}”"


class PerpetratorLabelled(Event, name="witnesses.perpetrator_labelled"):
    """A new number adds a perpetrator. Every case has number 1 from the start."""

    number: int
    label: TypedText

    def sentence(self) -> str:
        return f"Perpetrator {self.number} was recorded as “{self.label}”."


class PackExported(Event, name="witnesses.pack_exported"):
    redacted: bool
    # The order under which sealed photos were disclosed, if any were.
    order: TypedText

    def sentence(self) -> str:
        sealed = f", with sealed photos, under the order “{self.order}”" * bool(self.order)
        return f"A {'redacted ' * self.redacted}disclosure pack was exported{sealed}."


class WitnessDetails(Value):
    name: TypedText
    contact: TypedText = ""
    language: str = "en"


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


class OverrideRequested(Event, name="witnesses.override_requested"):
    witness: UUID
    kind: Waiver
    suspect: UUID | None
    reason: TypedText

    def sentence(self) -> str:
        return f"An override was requested. {self.kind.label}: “{self.reason}”"


class OverrideDecided(Event, name="witnesses.override_decided"):
    granted: bool
    reason: TypedText

    def sentence(self) -> str:
        return f"The override was {'granted' if self.granted else 'refused'}: “{self.reason}”"


class OverrideUsed(Event, name="witnesses.override_used"):
    session: UUID

    def sentence(self) -> str:
        return "The override was used, and cannot be used again."
