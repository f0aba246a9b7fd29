from datetime import date
from uuid import UUID

from ledger.registry import Event, Value
from ledger.typed_text import TypedText
from mugshots.core.photo_kinds import LABELS, PhotoKind


class PhotoAdded(Event, name="mugshots.photo_added"):
    booking: UUID
    taken_on: date | None
    original_sha256: str
    shown_sha256: str

    def sentence(self) -> str:
        return "A photo was added." if self.shown_sha256 else "A photo was listed without an image."


class LabelledPhotoAdded(PhotoAdded, name="mugshots.photo_added", schema=2):
    kind: PhotoKind

    def sentence(self) -> str:
        if self.kind == PhotoKind.FACE:
            return super().sentence()
        return f"A photo was added, and kept out of searches: {LABELS[self.kind].lower()}."


class PhotoRelabelled(Event, name="mugshots.photo_relabelled"):
    kind: PhotoKind
    was: PhotoKind

    def sentence(self) -> str:
        return f"The photo was relabelled from “{LABELS[self.was]}” to “{LABELS[self.kind]}”."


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
        return "The photo was refiled, having been under the wrong booking."


class PhotoLeft(Event, name="mugshots.photo_left"):
    """In the stream of the booking that lost it, since the photo's own stream goes with it."""

    photo: UUID
    same_person: bool

    def sentence(self) -> str:
        return f"{label_of(self.photo)} was moved away, to {_other_booking(self.same_person)}."


class PhotoArrived(Event, name="mugshots.photo_arrived"):
    """In the stream of the booking that gained it."""

    photo: UUID
    same_person: bool

    def sentence(self) -> str:
        return f"{label_of(self.photo)} was moved here from {_other_booking(self.same_person)}."


def label_of(photo: UUID) -> str:
    return f"Photo {photo.hex[:8].upper()}"


def _other_booking(same_person: bool) -> str:
    return "another booking of this person" if same_person else "another person's booking"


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
PHOTO_CHANGES = (
    *(PhotoAdded, LabelledPhotoAdded, PhotoRelabelled, PhotoRedated),
    *(PhotoWithdrawn, PhotoReinstated, PhotoMoved),
)
