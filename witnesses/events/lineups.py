from uuid import UUID

from ledger.registry import Event, Value
from ledger.typed_text import TypedText
from witnesses.events.viewings import Shown
from witnesses.terms import Choice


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


class LineupDecided(Event, name="witnesses.lineup_decided"):
    choice: Choice
    # From the first photo to the answer. None if no one timed a printed lineup.
    seconds: float | None

    def sentence(self) -> str:
        timed = "" if self.seconds is None else f" It took {self.seconds:.0f} seconds."
        return f"The lineup ended. Outcome: {self.choice.label.lower()}.{timed}"
