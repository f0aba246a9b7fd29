"""Each order has a stream of its own, which outlives the records and holds only their ids."""

from uuid import UUID

from ledger.registry import Event, Value
from ledger.typed_text import TypedText


class Ordered(Value):
    reference: str
    subject: UUID
    bookings: tuple[UUID, ...]

    @property
    def extent(self) -> str:
        count = len(self.bookings)
        return "1 booking was" if count == 1 else f"{count} bookings were"


class RecordsSealed(Ordered, Event, name="mugshots.records_sealed"):
    def sentence(self) -> str:
        return f"{self.extent} sealed under order {self.reference}."


class RecordsUnsealed(Ordered, Event, name="mugshots.records_unsealed"):
    def sentence(self) -> str:
        return f"{self.extent} unsealed under order {self.reference}."


class SealedDisclosed(Ordered, Event, name="mugshots.sealed_disclosed"):
    def sentence(self) -> str:
        return f"{self.extent} disclosed, while still sealed, under order {self.reference}."


class CaseNote(Value):
    """Points at a case: one that showed a photo, or whose text names the person."""

    case: UUID | None
    label: TypedText
    address: str
    # Where the name stands: the event's position, the field, the start and the end.
    spans: tuple[tuple[int, str, int, int], ...] = ()


class ExpungementHeld(Ordered, Event, name="mugshots.expungement_held"):
    holds: tuple[CaseNote, ...]
    reason: TypedText

    def sentence(self) -> str:
        return f"Expungement under order {self.reference} was put on legal hold: “{self.reason}”"


class RecordsExpunged(Ordered, Event, name="mugshots.records_expunged"):
    offenders: tuple[UUID, ...]
    photos: tuple[UUID, ...]
    # How many of each kind of thing, by its plural name.
    destroyed: dict[str, int]
    # Open cases in spite of which it went ahead, and why.
    holds: tuple[CaseNote, ...]
    reason: TypedText
    mentions: tuple[CaseNote, ...]

    def sentence(self) -> str:
        return f"{self.extent} expunged under order {self.reference}."


class JournalRepaired(Event, name="mugshots.journal_repaired"):
    """In the department's own stream."""

    # Orders that the journal had lost. For an expungement, the bar on its return is lost too.
    orders: int
    expungements: int

    def sentence(self) -> str:
        return (
            f"The journal of orders was repaired from the ledger. It had lost {self.orders} "
            f"orders, of which {self.expungements} were expungements."
        )
