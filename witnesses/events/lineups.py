from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from ledger.registry import Event, Value
from ledger.typed_text import TypedText
from witnesses.events.fairness import FairnessEstimate
from witnesses.events.viewings import Shown
from witnesses.terms import Cause, Choice


class Fairness(Value):
    """What simulated mock witnesses, who know only the description, make of a lineup."""

    suspect_share: float
    effective_size: float
    # Labels of described features on which the suspect stands out.
    stands_out: tuple[str, ...]
    # Labels of what is seen at a glance: where every filler matches the suspect, and where not.
    matched_on: tuple[str, ...] = ()
    unlike_on: tuple[str, ...] = ()


class LineupBuilt(Event, name="witnesses.lineup_built"):
    witness: UUID
    suspect: UUID
    grounds: TypedText
    mode: str
    description: dict[str, int]
    suspect_photo: Shown
    fillers: tuple[Shown, ...]

    def sentence(self) -> str:
        return (
            f"A {self.mode} lineup was built with {len(self.fillers)} fillers. "
            f"Its grounds, declared independent of any pick: “{self.grounds}”"
        )


class FillerSwapped(Event, name="witnesses.filler_swapped"):
    number: int
    filler: Shown

    def sentence(self) -> str:
        return f"Filler {self.number} was swapped for another."


class LineupDiscarded(Event, name="witnesses.lineup_discarded"):
    reason: TypedText

    def sentence(self) -> str:
        return f"A lineup was discarded unseen: “{self.reason}”"


class LineupDrawn(Event, name="witnesses.lineup_drawn"):
    """In the stream of the witness session that presents the lineup."""

    lineup: UUID
    order: tuple[Shown, ...]
    on_paper: bool
    fairness: Fairness | None

    def sentence(self) -> str:
        return f"The order of the lineup was drawn at random{', for printing' * self.on_paper}."


class LineupDrawnWithEstimate(LineupDrawn, name="witnesses.lineup_drawn", schema=2):
    fairness: FairnessEstimate  # type: ignore[assignment]


class LineupDecided(Event, name="witnesses.lineup_decided"):
    choice: Choice
    # From the first photo to the answer. None if no one timed a printed lineup.
    seconds: float | None

    def sentence(self) -> str:
        timed = "" if self.seconds is None else f" It took {self.seconds:.0f} seconds."
        return f"The lineup ended. Outcome: {self.choice.label.lower()}.{timed}"


class LineupPrinted(Event, name="witnesses.lineup_printed"):
    """Once they can be printed, the photos count as seen, until the result says otherwise."""

    photos: tuple[Shown, ...]
    instructions_version: int

    def sentence(self) -> str:
        return f"The lineup's {len(self.photos)} photos were made ready for printing."


class PaperResultEntered(Event, name="witnesses.paper_result_entered"):
    """It follows the witness's own events, which are dated by the form wherever it gives a time."""

    instructed_at: datetime | None
    answered_at: datetime | None
    photos_seen: int

    def sentence(self) -> str:
        times = {"instructions": self.instructed_at, "answer": self.answered_at}
        untimed = " or the ".join(name for name, at in times.items() if at is None)
        dated = (
            f"No time was given for the {untimed}, so the time beside that is when it was typed."
            if untimed
            else "The times of the instructions and the answer are those written on it."
        )
        seen = f"{self.photos_seen} photo{'s' * (self.photos_seen != 1)}"
        return (
            "The result was entered from the signed form. "
            f"The witness signed the instructions, and was then shown {seen}. {dated}"
        )


class Loss(Value):
    """What became of the photo in one place of a lineup."""

    place: int
    suspect: bool
    cause: Cause
    order: TypedText = ""

    @property
    def fate(self) -> str:
        return f"{self.cause.label}{f' under order {self.order}' * bool(self.order)}"

    @property
    def title(self) -> str:
        return f"photo {self.place} ({'the suspect' if self.suspect else 'a filler'})"


def losses_in_words(losses: Sequence[Loss]) -> str:
    same = [loss.title for loss in losses if loss.cause == Cause.SAME_PERSON]
    parts = [f"{loss.title} {loss.fate}" for loss in losses if loss.cause != Cause.SAME_PERSON]
    if same:
        parts.append(f"{' and '.join(same)} proved not to be different people")
    return "; ".join(parts)


class LineupVoided(Event, name="witnesses.lineup_voided"):
    losses: tuple[Loss, ...]
    # The witness session had already ended.
    afterwards: bool

    def sentence(self) -> str:
        return f"The lineup became void, because {losses_in_words(self.losses)}."


class LineupReinstated(Event, name="witnesses.lineup_reinstated"):
    def sentence(self) -> str:
        return "The lineup is no longer void: its members are different people after all."
