"""Filling a gallery in bulk, for studies and the demo. Repeating a call adds nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID, uuid5

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger import store
from ledger.refusals import Conflict
from ledger.store import Entry
from mugshots import queries
from mugshots.events.codings import CodingRecorded
from mugshots.events.photos import PhotoAdded
from mugshots.events.records import (
    BookingDetails,
    BookingRecordedWithLooks,
    OffenderDetails,
    OffenderRegistered,
)
from mugshots.models import Coding


@dataclass(frozen=True)
class Enrolment:
    """One person with one booking and one photo, whose image is already in storage."""

    offender: OffenderDetails
    booking: BookingDetails
    # As (rater, packed) pairs on the current catalogue.
    codings: Sequence[tuple[UUID | None, str]]
    original_sha256: str = ""
    shown_sha256: str = ""


def enrolled_id(department: UUID, kind: str, booking_number: str) -> UUID:
    return uuid5(department, f"enrolled {kind} {booking_number}")


@operation(Right.EDIT_OFFENDERS)
def enrol(act: Act, *, people: Sequence[Enrolment]) -> UUID:
    department = act.department.id
    catalogue = queries.current_catalogue(department).id
    offenders, bookings, photos, codings = [], [], [], []
    packed_by_id = {}
    for person in people:
        number = person.booking.booking_number
        offender, booking, photo = (
            enrolled_id(department, kind, number) for kind in ("offender", "booking", "photo")
        )
        added = PhotoAdded(
            booking=booking,
            taken_on=None,
            original_sha256=person.original_sha256,
            shown_sha256=person.shown_sha256,
        )
        offenders.append(Entry(offender, OffenderRegistered(details=person.offender)))
        bookings.append(
            Entry(booking, BookingRecordedWithLooks(offender=offender, details=person.booking))
        )
        photos.append(Entry(photo, added))
        for index, (rater, packed) in enumerate(person.codings):
            coded = CodingRecorded(photo=photo, rater=rater, catalogue=catalogue, packed=packed)
            codings.append(Entry(uuid5(photo, str(index)), coded))
            packed_by_id[codings[-1].stream] = (number, packed)
    # Grouped by type, so that each projection takes its rows in one COPY.
    entries = [*offenders, *bookings, *photos, *codings]
    known = store.versions_of(department, [entry.stream for entry in entries])
    earlier = Coding.objects.filter(id__in=known.keys() & packed_by_id.keys())
    for coding, stored in earlier.values_list("id", "packed"):
        number, packed = packed_by_id[coding]
        if stored != packed:
            raise Conflict(f"Photo {number} is already in this department, with another coding.")
    act.append_all([entry for entry in entries if entry.stream not in known])
    return department
