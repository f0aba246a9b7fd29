from datetime import date

from django.core.files.uploadedfile import SimpleUploadedFile

from mugshots.events.catalogue import CatalogueEntry
from mugshots.events.orders import ExpungementHeld
from mugshots.events.photos import Framing
from mugshots.events.records import BookingDetails, Mark, OffenderDetails
from mugshots.importing.rosters import Options
from mugshots.importing.staging import Folder
from mugshots.models import Duplicate
from mugshots.operations import catalogue, codings, merges, offenders, photos
from mugshots.operations.imports import jobs
from orders.operations import expungement, sealing
from tests.support.drivers import INCIDENT, look
from tests.support.world import MARKER


def build(dept):
    act, coder = dept.act("administrator"), dept.act("coder")
    first, second, third, *_ = dept.fill(14)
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
    photos.reframe_photo(act, photo=second.id, framing=Framing(turns=1, zoom=1.5))
    offenders.retain_booking(act, booking=first.booking_id, years=2, reason=MARKER)
    merge_and_part(dept, act)
    carry_out_orders(dept, act)
    run_imports(act)


def run_imports(act):
    def confirmed(text):
        file = SimpleUploadedFile("a.csv", text.encode())
        job = jobs.upload(act, kind="roster", file=file, photos=None)
        return jobs.confirm(act, job=job, options=Options(), save=True)

    jobs.carry_out(confirmed(f"Booking,Name,Hair\nI-1,{MARKER},{MARKER}\n,{MARKER}\n"))
    lost = confirmed("Booking\nI-2\n")
    Folder.of(act.department.id, lost).drop()
    jobs.carry_out(lost)
    jobs.discard(act, job=lost)


def merge_and_part(dept, act):
    twin = {"surname": "Twin", "birth_date": date(1980, 1, 1)}
    one, other, third = (dept.book(**twin) for _ in range(3))
    merges.merge(act, offender=other.booking.offender_id, into=one.booking.offender_id)
    merges.merge(act, offender=third.booking.offender_id, into=one.booking.offender_id)
    merges.undo_merge(act, offender=other.booking.offender_id)
    photos.move_photo(act, photo=third.id, booking=other.booking_id)
    expungement.expunge(act, subject=third.booking_id, reference=MARKER)
    for _ in range(2):
        dept.book(**twin | {"surname": "Namesake"})
    merges.dismiss(
        act, duplicate=Duplicate.objects.filter(department=act.department).latest("position").id
    )


def carry_out_orders(dept, act):
    sealed, erased = dept.book(look(2, 2, 2)), dept.book(look(2, 2, 2))
    for order in (sealing.seal, sealing.unseal, sealing.seal, sealing.disclose):
        order(act, subject=sealed.booking_id, reference=MARKER)
    held = {"subject": erased.booking.offender_id, "reference": MARKER}
    # No case exists yet, so the hold that one would raise is recorded directly.
    event = ExpungementHeld(**held, bookings=(erased.booking_id,), holds=(), reason=MARKER)
    sealing.enter_in_journal(act, act.create(event))
    sealing.seal(act, **held)
    expungement.expunge(act, **held)
