"""A correction to the case or the witness, taken up by a session that has shown no photo yet."""

from datetime import date

from django.utils.translation import get_language_info

from ledger.registry import Event


class IncidentCorrected(Event, name="witnesses.incident_corrected"):
    incident: date
    # None while the conditions are not yet recorded.
    hours_since_incident: int | None

    def sentence(self) -> str:
        day = f"{self.incident.day} {self.incident:%b %Y}"
        return f"Before any photo, the session took up the corrected time of the incident ({day})."


class LanguageCorrected(Event, name="witnesses.language_corrected"):
    language: str

    def sentence(self) -> str:
        name = get_language_info(self.language)["name"]
        return f"Before any photo, the session took up the witness's corrected language ({name})."
