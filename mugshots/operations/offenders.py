from datetime import date, timedelta
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid, NotFound
from ledger.validation import NOT_TEXT, changed_fields, check_fields, is_text
from mugshots import journal
from mugshots.core import aliases, keys
from mugshots.core.births import booked_before_birth
from mugshots.core.limits import NAME_LENGTH
from mugshots.core.marks import KINDS, MAX_MARKS, PLACES
from mugshots.core.strangers import is_stranger
from mugshots.events.records import (
    BookingAmendedWithLooks,
    BookingBasics,
    BookingDetails,
    BookingRecordedWithLooks,
    BookingRetained,
    OffenderAmended,
    OffenderDetails,
    OffenderRegistered,
    OffenderReopened,
)
from mugshots.history.versions import details_of, ever_recorded
from mugshots.importing.identifiers import number_in, person_id_in
from mugshots.models import Booking, Offender
from mugshots.operations import offender_details
from mugshots.operations.merges import find_duplicates

EARLIEST = date(1850, 1, 1)
MAX_RETENTION_YEARS = 50
_BARRED_PERSON = "This person ID was expunged. Only a booking dated after the order can have it."


@operation(Right.EDIT_OFFENDERS)
def register_offender(act: Act, *, details: OffenderDetails) -> UUID:
    """Someone whose every booking is sealed gets their record back, without those bookings."""
    details = _without_stand_in(details)
    key = keys.identifier(details.person_id)
    sealed = Offender.with_sealed.filter(department=act.department, id_key=key, sealed=True)
    returning = sealed.first() if key else None
    if returning and _is_someone_else(act, details, returning):
        returning = None
    _check_offender(act, details, returning)
    if returning:
        offender = act.append(returning.id, OffenderReopened(details=details))
        offender_details.reread(act, offender)
    else:
        offender = act.create(OffenderRegistered(details=details))
    find_duplicates(act, offenders=[offender])
    return offender


@operation(Right.EDIT_OFFENDERS)
def correct_offender(
    act: Act, *, offender: UUID, details: OffenderDetails, expected_version: int | None = None
) -> UUID:
    row, details = act.find(Offender, offender), _without_stand_in(details)
    _check_offender(act, details, row)
    if changed := changed_fields(row, details.model_dump()):
        before = details_of(OffenderDetails, row)
        corrected = OffenderAmended(details=details, changed=changed, before=before, by_hand=True)
        act.append(offender, corrected, expected_version)
        find_duplicates(act, offenders=[offender])
    return offender


@operation(Right.EDIT_OFFENDERS)
def record_booking(act: Act, *, offender: UUID, details: BookingDetails) -> UUID:
    details = _with_tidy_aliases(details)
    _check_booking(act, act.find(Offender, offender), details, None)
    if journal.barred(act.department.id).sealing(details.booking_number):
        raise Conflict(
            "This booking was sealed, and then lost in a restore. "
            "Import it, and it comes back sealed.",
            field="booking_number",
        )
    return act.create(BookingRecordedWithLooks(offender=offender, details=details))


@operation(Right.EDIT_OFFENDERS)
def correct_booking(
    act: Act, *, booking: UUID, details: BookingDetails, expected_version: int | None = None
) -> UUID:
    row, details = act.find(Booking, booking), _with_tidy_aliases(details)
    _check_booking(act, row.offender, details, booking)
    # Saving a flagged booking says that someone has checked it.
    if changed := changed_fields(row, details.model_dump() | {"flags": []}):
        before = details_of(BookingDetails, row)
        corrected = BookingAmendedWithLooks(
            details=details, changed=changed, before=before, by_hand=True
        )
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
    return act.append(booking, BookingRetained(until=until, reason=reason))


def check_past(act: Act, day: date | None, field: str) -> None:
    if day and not EARLIEST <= day <= act.today:
        raise Invalid(f"{day} must be between {EARLIEST.year} and today.", field=field)


def _without_stand_in(details: OffenderDetails) -> OffenderDetails:
    """As in an import, "Not Available" and the like are no person ID."""
    if person_id_in(details.person_id.strip()):
        return details
    return details.model_copy(update={"person_id": ""})


def _with_tidy_aliases(details: BookingDetails) -> BookingDetails:
    return details.model_copy(update={"aliases": aliases.listed_in(details.aliases)})


def check_aliases(given: list[str]) -> None:
    if len(given) > aliases.MOST:
        raise Invalid(f"A booking lists at most {aliases.MOST} aliases.", field="aliases")
    if any(len(alias) > NAME_LENGTH for alias in given):
        raise Invalid(f"An alias has at most {NAME_LENGTH} characters.", field="aliases")
    if not all(map(is_text, given)):
        raise Invalid(f"An alias holds {NOT_TEXT}.", field="aliases")


def _is_someone_else(act: Act, details: OffenderDetails, record: Offender) -> bool:
    records = record.all_records().values_list("id", flat=True)
    bookings = Booking.with_sealed.filter(offender__in=records).values_list("id", flat=True)
    known = ever_recorded(act.department.id, [*records, *bookings])
    facts = [*map(OffenderDetails.facts, known.people), *map(BookingBasics.facts, known.bookings)]
    return is_stranger(details.facts(), facts, today=act.today)


def _check_offender(act: Act, details: OffenderDetails, own: Offender | None) -> None:
    check_fields(Offender, details.model_dump())
    if not any(str(value).strip() for value in vars(details).values() if value):
        raise Invalid("Enter something by which to know this person, such as a name or person ID.")
    check_past(act, details.birth_date, "birth_date")
    if details.birth_year and details.birth_year > act.today.year:
        raise Invalid("The year of birth is in the future.", field="birth_year")
    barred = journal.barred(act.department.id)
    others = Offender.with_sealed.filter(department=act.department)
    if own:
        others = others.exclude(id=own.id)
        bookings = Booking.with_sealed.filter(offender=own.holder_id)
        days = bookings.values_list("booked_on", flat=True)
        if details.person_id != own.person_id and any(
            barred.booking("", details.person_id, day) for day in days
        ):
            raise Conflict(_BARRED_PERSON, field="person_id")
        for field in changed_fields(own, details.model_dump(include={"birth_date", "birth_year"})):
            if booked_before_birth(days, **{field: getattr(details, field)}):
                raise Invalid(
                    "The birth would be after one of this person's bookings.", field=field
                )
    if details.person_id and others.filter(id_key=keys.identifier(details.person_id)).exists():
        raise Conflict("Another offender has this person ID.", field="person_id")


def _check_booking(act: Act, offender: Offender, details: BookingDetails, own: UUID | None) -> None:
    check_aliases(details.aliases)
    check_fields(Booking, details.model_dump())
    if not number_in(details.booking_number.strip()):
        raise Invalid("Enter the booking's own number, and no stand-in.", field="booking_number")
    check_past(act, details.booked_on, "booked_on")
    for record in Offender.with_sealed.filter(id__in=[offender.id, offender.merged_into]):
        if booked_before_birth([details.booked_on], record.birth_date, record.birth_year):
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
    barred = journal.barred(act.department.id)
    if barred.holds("booking", details.booking_number):
        raise Conflict(
            "This booking was expunged, and cannot be entered again.", field="booking_number"
        )
    # Someone else who had the ID before the order may go on correcting their bookings.
    if not own and barred.booking("", offender.person_id, details.booked_on):
        raise Conflict(_BARRED_PERSON, field="booked_on")
