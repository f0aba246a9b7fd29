from mugshots.events.records import (
    BookingCorrected,
    BookingDetails,
    OffenderCorrected,
    OffenderDetails,
)
from mugshots.importing.bookings import ParsedBooking
from mugshots.models import Booking
from mugshots.operations import offenders
from mugshots.operations.imports.plans import ImportPlan
from orders.operations import sealing
from tests.support.world import MARKER


def build(dept):
    act = dept.act("administrator")

    def imported(number, surname, person_id="P-25", **more):
        person = OffenderDetails(person_id=person_id, surname=surname, **more)
        reading = ParsedBooking([(1, [])], person, BookingDetails(booking_number=number))
        ImportPlan(act.department.id, [reading]).carry_out(act)
        return Booking.objects.get(department=act.department, booking_number=number)

    first = imported("P-1", MARKER)
    imported("P-1", MARKER, sex="F")
    alias, person = imported("P-2", "Jonhson"), first.offender_id
    details = OffenderDetails(person_id="P-26", surname="Johnson", sex="F")
    offenders.correct_offender(act, offender=person, details=details)
    for booking in (alias, first):
        sealing.seal(act, subject=booking.id, reference="25")
    offenders.register_offender(act, details=OffenderDetails(person_id="P-26", surname=MARKER))
    sealing.unseal(act, subject=first.id, reference="25")
    sealing.seal(act, subject=imported("P-3", "Returner", person_id="P-27").id, reference="25")
    # A request of its own, or it would count as part of the import and go with the sealed booking.
    details = OffenderDetails(person_id="P-27", surname="Returner")
    offenders.register_offender(dept.act("administrator"), details=details)
    # As the first release recorded corrections.
    details = OffenderDetails(person_id="P-26", surname=MARKER, race="W")
    act.append(person, OffenderCorrected(details=details, changed=("sex", "race")))
    details = BookingDetails(booking_number="P-1", hair="BLK")
    act.append(first.id, BookingCorrected(details=details, changed=("hair",)))
