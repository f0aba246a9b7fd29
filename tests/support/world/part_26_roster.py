from mugshots.events.records import (
    BookingAmended,
    BookingBasics,
    BookingImported,
    BookingRecorded,
    Mark,
    OffenderDetails,
)
from retrieval.core.roster import Errors
from retrieval.operations import put_roster_fit_in_force


def build(dept):
    act = dept.act("administrator")
    looks = {"build": "heavy", "complexion": "OLV", "facial_hair": "goatee", "glasses": "yes"}
    marks = [Mark(kind="tattoo", place="neck"), Mark(kind="scar")]
    person = dept.book(weight_kg=90, hair="RED", marks=marks, **looks).booking.offender_id
    put_roster_fit_in_force(dept.system, errors=Errors(wrong_sex=0.03), searches=12)
    # As earlier releases recorded bookings.
    first, second = BookingBasics(booking_number="R-1"), BookingBasics(booking_number="R-2")
    booking = act.create(BookingRecorded(offender=person, details=first))
    act.create(BookingImported(offender=person, details=second, person=OffenderDetails()))
    after = BookingBasics(booking_number="R-1", hair="BLK")
    act.append(
        booking, BookingAmended(details=after, changed=("hair",), before=first, by_hand=True)
    )
