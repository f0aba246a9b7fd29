"""Correcting records by hand, and rosters as the first release imported them."""

from dataclasses import replace
from uuid import uuid4

from ledger.store import Entry
from mugshots.events.imports import ImportFinished
from mugshots.events.records import (
    BookingCorrected,
    BookingDetails,
    BookingRecorded,
    OffenderCorrected,
    OffenderDetails,
    OffenderRegistered,
)
from mugshots.history.versions import details_of, differences
from mugshots.models import Booking, Offender

HEADER = "Booking,SID,Name,Sex,DOB,Age,Booked,Height,Race\n"


def roster(*rows):
    return HEADER + "\n".join(row + "," * (8 - row.count(",") + row.count(", ")) for row in rows)


def booking(number):
    return Booking.with_sealed.get(booking_number=number)


def person(number):
    return booking(number).offender


def correct(dept, record, **values):
    kind = "offenders" if isinstance(record, Offender) else "bookings"
    reply = dept.api("supervisor").patch(f"/api/v1/{kind}/{record.id}/", values, format="json")
    assert reply.status_code == 200, reply.data


def correct_as_first_release(dept, record, **values):
    is_person = isinstance(record, Offender)
    before = details_of(OffenderDetails if is_person else BookingDetails, record)
    details = before.model_copy(update=values)
    kind = OffenderCorrected if is_person else BookingCorrected
    event = kind(details=details, changed=differences(before, details))
    dept.act("supervisor").append(record.id, event)


def import_as_first_release(dept, person, **booking):
    """One row, which must be its person's latest."""
    act = replace(dept.system, request_id=uuid4())
    known = Offender.objects.filter(person_id=person.person_id).first()
    id = known.id if known else uuid4()
    if not known:
        act.create(OffenderRegistered(details=person), id)
    elif changed := differences(details_of(OffenderDetails, known), person):
        act.append(id, OffenderCorrected(details=person, changed=changed))
    recorded = BookingRecorded(offender=id, details=BookingDetails(**booking))
    finished = ImportFinished(kind="roster", counts={"created": 1})
    act.append_all([Entry(uuid4(), recorded), Entry(act.request_id, finished)])
