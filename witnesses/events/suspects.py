from uuid import UUID

from ledger.registry import Event
from ledger.typed_text import TypedText
from mugshots.events.photos import Framing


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
        return f"Named as a suspect {who}, on these grounds: “{self.grounds}”"


class SuspectPhotoReplaced(Event, name="witnesses.suspect_photo_replaced"):
    """Ratings were of the earlier photo, so they go with it."""

    original_sha256: str
    shown_sha256: str
    reason: TypedText

    def sentence(self) -> str:
        return f"The suspect's photo was replaced: “{self.reason}”"


class SuspectPhotoReframed(Event, name="witnesses.suspect_photo_reframed"):
    framing: Framing
    shown_sha256: str
    # Mugbook chose it on upload, before any officer had seen it.
    automatic: bool

    def sentence(self) -> str:
        done = "centred on its subject by Mugbook" if self.automatic else "rotated or cropped"
        return f"The suspect's photo was {done}. Its original is unchanged."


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
        return f"No longer a suspect: “{self.reason}”"
