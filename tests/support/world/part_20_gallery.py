from datetime import date

from ledger import store
from mugshots import queries as gallery
from mugshots.events import BookingDetails, CatalogueEntry, Mark, OffenderDetails
from mugshots.operations import catalogue, codings, offenders, photos
from tests.support.station import INCIDENT, look
from tests.support.world import MARKER


def build(station):
    act, coder = station.act("administrator"), station.act("coder")
    first, second, third, *_ = station.fill(14)
    catalogue.add_feature(act, feature=CatalogueEntry(key="extra", label=MARKER, low="a", high="b"))
    details = OffenderDetails(surname=MARKER, birth_date=date(1990, 2, 28), sex="M")
    offenders.correct_offender(act, offender=first.booking.offender_id, details=details)
    details = BookingDetails(booking_number=MARKER, booked_on=INCIDENT, marks=[Mark(kind="scar")])
    offenders.correct_booking(act, booking=first.booking_id, details=details)
    photos.redate_photo(act, photo=first.id, taken_on=INCIDENT)
    photos.withdraw_photo(act, photo=second.id, reason=MARKER)
    photos.reinstate_photo(act, photo=second.id, reason=MARKER)
    coding = codings.record_coding(coder, photo=first.id, values=look(1, None, 5))
    codings.correct_coding(coder, coding=coding, values={"extra": 2})
    codings.withdraw_coding(act, coding=third.codings.get().id, reason=MARKER)
    erased = station.book(look(2, 2, 2)).booking.offender
    store.erase(act.stamp, gallery.streams_under(erased), order=MARKER)
