from datetime import date
from uuid import UUID

from ledger.registry import Event, Value
from ledger.typed_text import TypedText


class PhotoAdded(Event, name="mugshots.photo_added"):
    booking: UUID
    taken_on: date | None
    original_sha256: str
    shown_sha256: str

    def sentence(self) -> str:
        return "A photo was added." if self.shown_sha256 else "A photo was listed without an image."


class PhotoRedated(Event, name="mugshots.photo_redated"):
    taken_on: date | None

    def sentence(self) -> str:
        return f"The photo's date was corrected to {self.taken_on or 'that of its booking'}."


class PhotoWithdrawn(Event, name="mugshots.photo_withdrawn"):
    reason: TypedText

    def sentence(self) -> str:
        return f"The photo was withdrawn from searches: “{self.reason}”"


class PhotoReinstated(Event, name="mugshots.photo_reinstated"):
    reason: TypedText

    def sentence(self) -> str:
        return f"The photo was returned to searches: “{self.reason}”"


class PhotoMoved(Event, name="mugshots.photo_moved"):
    booking: UUID

    def sentence(self) -> str:
        return "The photo was moved to another booking."


class Framing(Value):
    """Quarter turns clockwise, then a window of the standard shape."""

    turns: int = 0
    # 1 is the largest window that fits. Its place runs from 0 (left or top) to 1.
    zoom: float = 1
    across: float = 0.5
    down: float = 0.4


class PhotoReframed(Event, name="mugshots.photo_reframed"):
    framing: Framing
    shown_sha256: str

    def sentence(self) -> str:
        return "The photo was rotated or cropped. Its original is unchanged."


# All that bears on whose photo it is, when it was taken, and whether it may be shown.
PHOTO_CHANGES = (PhotoAdded, PhotoRedated, PhotoWithdrawn, PhotoReinstated, PhotoMoved)
