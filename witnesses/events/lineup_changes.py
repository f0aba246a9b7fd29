"""What is done to a lineup's photos before it is presented."""

from collections.abc import Sequence
from uuid import UUID

from ledger.registry import Event, Value
from mugshots.events.photos import Framing
from witnesses.events.viewings import Shown


class Cover(Value):
    """A rectangle, in shares of a photo's width and height from its top left."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def at(cls, box: Sequence[float]) -> "Cover":
        return cls(**dict(zip(cls.model_fields, box, strict=True)))

    @property
    def box(self) -> tuple[float, float, float, float]:
        return self.left, self.top, self.right, self.bottom

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)


def changes_in_words(grey: bool, covers: int) -> list[str]:
    spots = "spot was" if covers == 1 else f"{covers} spots were"
    covered = [f"The same {spots} covered on all the photos."] * bool(covers)
    return ["All the photos were made grey."] * grey + covered


class LineupPhotosChanged(Event, name="witnesses.lineup_photos_changed"):
    """All that is now done to every photo. It takes the place of any earlier change."""

    grey: bool
    covers: tuple[Cover, ...]

    def sentence(self) -> str:
        changes = changes_in_words(self.grey, len(self.covers))
        return " ".join(changes) or "The changes to the photos were undone."


class SuspectPhotoChosen(Event, name="witnesses.lineup_suspect_photo_chosen"):
    photo: Shown
    # How this lineup cuts it from its original. None leaves it as it is framed in the records.
    framing: Framing | None

    def sentence(self) -> str:
        return f"A photo of the suspect was chosen{', and cropped' * bool(self.framing)}."


class LineupCopied(Event, name="witnesses.lineup_copied"):
    original: UUID

    def sentence(self) -> str:
        reference = self.original.hex[:8].upper()
        return f"Its photos are those of lineup {reference}, which was built for another witness."
