from datetime import date, timedelta
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid, NotFound
from ledger.validation import changed_fields, check_fields
from mugshots import events, journal
from mugshots.core import keys
from mugshots.core.marks import KINDS, MAX_MARKS, PLACES
from mugshots.events import BookingDetails, OffenderDetails
from mugshots.models import Booking, Offender
from mugshots.operations.merges import find_duplicates

EARLIEST = date(1850, 1, 1)
MAX_RETENTION_YEARS = 50


@operation(Right.EDIT_OFFENDERS)
def register_offender(act: Act, *, details: OffenderDetails) -> UUID:
    _check_offender(act, details, None)
    offender = act.create(events.OffenderRegistered(details=details))
    find_duplicates(act, offenders=[offender])
    return offender


@operation(Right.EDIT_OFFENDERS)
def correct_offender(
    act: Act, *, offender: UUID, details: OffenderDetails, expected_version: int | None = None
) -> UUID:
    row = act.find(Offender, offender)
    _check_offender(act, details, offender)
    if changed := changed_fields(row, details.model_dump()):
        corrected = events.OffenderCorrected(details=details, changed=changed)
        act.append(offender, corrected, expected_version)
        find_duplicates(act, offenders=[offender])
    return offender


@operation(Right.EDIT_OFFENDERS)
def record_booking(act: Act, *, offender: UUID, details: BookingDetails) -> UUID:
    _check_booking(act, act.find(Offender, offender), details, None)
    if journal.barred(act.department.id).sealing(details.booking_number):
        raise Conflict(
            "This booking was sealed, and then lost in a restore. "
            "Import it, and it comes back sealed.",
            field="booking_number",
        )
    return act.create(events.BookingRecorded(offender=offender, details=details))


@operation(Right.EDIT_OFFENDERS)
def correct_booking(
    act: Act, *, booking: UUID, details: BookingDetails, expected_version: int | None = None
) -> UUID:
    row = act.find(Booking, booking)
    _check_booking(act, row.offender, details, booking)
    # Saving a flagged booking says that someone has checked it.
    if changed := changed_fields(row, details.model_dump() | {"flags": []}):
        corrected = events.BookingCorrected(details=details, changed=changed)
        act.append(booking, corrected, expected_version)
    return booking


@operation(Right.SEAL)
def retain_booking(act: Act, *, booking: UUID, years: int, reason: str) -> UUID:
    """The outcome of a retention review that keeps it. It comes up again afterwards."""
    if not Booking.with_sealed.filter(department=act.department, id=booking).exists():
        raise NotFound("There is no such booking.")
    if not 1 <= years <= MAX_RETENTION_YEARS:
        raise Invalid(f"Keep it for 1 to {MAX_RETENTION_YEARS} years.", field="years")
    until = act.today + timedelta(days=round(years * 365.25))
    return act.append(booking, events.BookingRetained(until=until, reason=reason))


def check_past(act: Act, day: date | None, field: str) -> None:
    if day and not EARLIEST <= day <= act.today:
        raise Invalid(f"{day} must be between {EARLIEST.year} and today.", field=field)


def _check_offender(act: Act, details: OffenderDetails, own: UUID | None) -> None:
    check_fields(Offender, details.model_dump())
    check_past(act, details.birth_date, "birth_date")
    others = Offender.with_sealed.filter(department=act.department).exclude(id__in=[own])
    if details.person_id and others.filter(id_key=keys.identifier(details.person_id)).exists():
        raise Conflict("Another offender has this person ID.", field="person_id")


def _check_booking(act: Act, offender: Offender, details: BookingDetails, own: UUID | None) -> None:
    check_fields(Booking, details.model_dump())
    check_past(act, details.booked_on, "booked_on")
    if offender.birth_date and details.booked_on and details.booked_on < offender.birth_date:
        raise Invalid("The booking is dated before the offender's birth.", field="booked_on")
    if len(details.marks) > MAX_MARKS:
        raise Invalid(f"A booking lists at most {MAX_MARKS} marks.", field="marks")
    for mark in details.marks:
        if mark.kind not in KINDS or mark.place not in ("", *PLACES):
            raise Invalid(
                f"A mark's kind is one of {', '.join(KINDS)}. "
                f"Its place, if known, is one of {', '.join(PLACES)}.",
                field="marks",
            )
    others = Booking.with_sealed.filter(department=act.department).exclude(id__in=[own])
    if others.filter(number_key=keys.identifier(details.booking_number)).exists():
        raise Conflict("Another booking has this number.", field="booking_number")
    if journal.barred(act.department.id).holds("booking", details.booking_number):
        raise Conflict(
            "This booking was expunged, and cannot be entered again.", field="booking_number"
        )
