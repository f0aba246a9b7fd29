"""Who presents a lineup, what staff have been shown, and what the log says of their standing."""

from datetime import datetime
from uuid import UUID

from django.db import models

from ledger.registry import Event, Value

# Among the people whom an officer was shown, it stands for an export of the gallery.
EVERYONE = UUID(int=0)


class Standing(models.TextChoices):
    BLIND = "blind", "Blind"
    SCREENED = "screened", "Screened, not blind"
    NEITHER = "neither", "Neither blind nor screened"


class Knowledge(models.TextChoices):
    """Why an officer is not blind, strongest first. Each label follows the officer's name."""

    WORKED = "worked", "had worked on the case"
    OPENED = "opened", "had opened the case or its lineup"
    PRESENTED = "presented", "had seen the photos or the result of another session in the case"
    READ = "read", "had opened a record that shows the suspect"
    LISTED = "listed", "had been shown the suspect in a list, a photo or an export"
    UNLOGGED = "unlogged", "could have opened the case before Mugbook logged openings"


class LineupAssigned(Event, name="witnesses.lineup_assigned"):
    lineup: UUID
    officer: UUID
    username: str
    # By the log at that moment. Only then is there any blindness to protect.
    blind: bool

    def sentence(self) -> str:
        reference = self.lineup.hex[:8].upper()
        state = "still blind" if self.blind else "not blind"
        return f"Lineup {reference} was assigned to {self.username}, who was {state}."


class AssignmentTakenBack(Event, name="witnesses.assignment_taken_back"):
    username: str

    def sentence(self) -> str:
        return f"The lineup was taken back from {self.username}."


class WarningAccepted(Event, name="witnesses.warning_accepted"):
    open_case: bool

    def sentence(self) -> str:
        what = "open the case" if self.open_case else "go on with other work that shows people"
        return f"The assigned officer was warned about their blindness, and chose to {what}."


class PeopleShown(Event, name="witnesses.people_shown"):
    """Once a day for each officer and person, however many pages show them."""

    people: tuple[UUID, ...]

    def sentence(self) -> str:
        if EVERYONE in self.people:
            return "The user downloaded a file that may name anyone in the gallery."
        whom = "1 person" if len(self.people) == 1 else f"{len(self.people)} people"
        return f"The user was shown the name or photo of {whom}."


class SightingsBegan(Event, name="witnesses.sightings_began"):
    """The first release logged no opening of a case, so the log's silence then proves nothing."""

    since: int

    def sentence(self) -> str:
        return "From here on, the log records who opens a case and who is shown a person."


class Administrator(Value):
    user: UUID
    username: str
    # None if the log shows nothing. `since` is the time of the first entry of that kind.
    knew: Knowledge | None = None
    since: datetime | None = None


class StandingFound(Event, name="witnesses.standing_found"):
    """When a session ends, and again if a merge changes whose record someone had opened."""

    standing: Standing
    administrators: tuple[Administrator, ...]
    # The position up to which the log was read.
    through: int

    def sentence(self) -> str:
        return f"By the log, the administrator was {self.standing.label.lower()}."


class ReportSigned(Event, name="witnesses.report_signed"):
    username: str

    def sentence(self) -> str:
        return f"The session's report was signed by {self.username}, its administrator."
