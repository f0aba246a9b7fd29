from uuid import UUID

from ledger.registry import Event
from ledger.typed_text import TypedText


class SuspectNamed(Event, name="witnesses.suspect_named"):
    """Someone from the gallery, or else a name and a photo that belong to the case alone."""

    perpetrator: UUID
    grounds: TypedText
    offender: UUID | None = None
    name: TypedText = ""
    sex: str = ""
    original_sha256: str = ""
    shown_sha256: str = ""

    def sentence(self) -> str:
        who = "from the gallery" if self.offender else "who was never booked"
        return f"A suspect {who} was named, on these grounds: “{self.grounds}”"


class SuspectRated(Event, name="witnesses.suspect_rated"):
    # As in a lineup, a case's own photo has its suspect's id.
    photo: UUID
    # None is "not visible".
    looks: dict[str, int | None]

    def sentence(self) -> str:
        return f"The suspect's photo was rated on {len(self.looks)} features, to choose fillers."


class SuspectPhotoExpunged(Event, name="witnesses.suspect_photo_expunged"):
    """The case's own photo was the same file as one in the gallery that was expunged."""

    def sentence(self) -> str:
        return "A suspect's photo was destroyed, as a copy of one that was expunged."


class SuspectCleared(Event, name="witnesses.suspect_cleared"):
    reason: TypedText

    def sentence(self) -> str:
        return f"A person is no longer a suspect: “{self.reason}”"
