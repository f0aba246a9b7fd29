"""Which values of a record were corrected by hand, and whether a roster's value outranks them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db.models import Q

from ledger.models import Envelope
from ledger.registry import Value
from mugshots.events.records import BookingCorrected, OffenderCorrected
from mugshots.history.versions import Change
from mugshots.models import Booking, FormerKey, Import, Offender


@dataclass(frozen=True)
class Correction:
    position: int
    field: str
    value: Any


class Corrections:
    """A correction overrules every value that was known when it was made, and no later one."""

    def __init__(self, made: Iterable[Correction], known: Iterable[tuple[float, Value]]) -> None:
        self.last = {each.field: each for each in sorted(made, key=lambda each: each.position)}
        self.known = list(known)

    @classmethod
    def to_booking(cls, changes: Sequence[Change]) -> "Corrections":
        held = [(c.position, c.event.details) for c in changes if hasattr(c.event, "details")]
        corrected = [c for c in changes if type(c.event) is BookingCorrected]
        return cls(made_by_hand(changes, imports_among(corrected)), held)

    def resolve(self, field: str, said: Any) -> Any:
        """The value that the record should have, where its source says this."""
        if not (correction := self.last.get(field)):
            return said
        # An event of an earlier schema lacks the newer fields.
        old = (getattr(d, field, "") for at, d in self.known if at < correction.position)
        return correction.value if not said or _plain(said) in map(_plain, old) else said

    def extended(self, field: str, held: list[str], said: list[str]) -> list[str]:
        """For a list that staff have edited: the source adds to it what they never saw."""
        if field not in self.last:
            return list(said)
        seen = {_plain(item) for _, details in self.known for item in getattr(details, field, ())}
        return [*held, *(item for item in said if _plain(item) not in seen)]

    def stands(self, field: str, value: Any) -> bool:
        return field in self.last and self.last[field].value == value


def imports_among(changes: Iterable[Change]) -> set[UUID]:
    """Events of the first schema do not say how they came, but an import's id is its request's."""
    requests = {change.request for change in changes}
    if not requests:
        return set()
    return set(Import.objects.filter(id__in=requests).values_list("id", flat=True))


def made_by_hand(changes: Iterable[Change], imports: Collection[UUID]) -> list[Correction]:
    return [
        Correction(change.position, name, value)
        for change in changes
        if isinstance(event := change.event, OffenderCorrected | BookingCorrected)
        and getattr(event, "by_hand", change.request not in imports)
        for name, value in vars(event.details).items()
        if name in event.changed
    ]


def corrected_keys(department: UUID) -> tuple[set[str], set[str]]:
    """The booking numbers and person IDs by which a row could reach a correction by hand."""
    kinds = (OffenderCorrected.event_type, BookingCorrected.event_type)
    events = Envelope.objects.filter(chain=department, type__in=kinds)
    imports = Import.objects.filter(department=department).values("id")
    streams = set(events.exclude(request_id__in=imports).values_list("stream", flat=True))
    bookings = Booking.objects.filter(Q(id__in=streams) | Q(filed_under__in=streams))
    former = FormerKey.objects.filter(department_id=department).values_list("key", flat=True)
    numbers = {*bookings.values_list("number_key", flat=True), *former}
    ids = {*Offender.objects.filter(id__in=streams).values_list("id_key", flat=True), *former}
    return numbers, ids - {""}


def _plain(value: Any) -> Any:
    return value.casefold() if isinstance(value, str) else value
