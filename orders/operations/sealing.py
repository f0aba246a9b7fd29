"""Sealing hides bookings and destroys nothing. `subject` is an offender or one booking."""

from typing import Any
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.validation import check_fields
from mugshots import journal
from mugshots.events.orders import RecordsSealed, RecordsUnsealed, SealedDisclosed
from mugshots.models import Booking, Order
from mugshots.operations.journal_entries import enter_in_journal
from mugshots.operations.offender_details import settle
from orders.scope import OrderScope, scope_of


@operation(Right.SEAL)
def seal(act: Act, *, subject: UUID, reference: str) -> UUID:
    terms = _terms(act, subject, reference, sealed_now=False)
    return enter_in_journal(act, record_order(act, RecordsSealed(**terms)))


@operation(Right.SEAL)
def unseal(act: Act, *, subject: UUID, reference: str) -> UUID:
    """It also calls off any expungement of these bookings that is on legal hold."""
    terms = _terms(act, subject, reference, sealed_now=True)
    return enter_in_journal(act, record_order(act, RecordsUnsealed(**terms)))


@operation(Right.SEAL)
def disclose(act: Act, *, subject: UUID, reference: str) -> UUID:
    """The bookings stay sealed. The order's own page shows them, to whoever carried it out."""
    return act.create(SealedDisclosed(**_terms(act, subject, reference, sealed_now=True)))


def record_order(act: Act, event: RecordsSealed | RecordsUnsealed, id: UUID | None = None) -> UUID:
    """A person's details follow the bookings that can be seen."""
    order = act.create(event, id)
    bookings = Booking.with_sealed.filter(id__in=event.bookings).order_by("position")
    for person in dict.fromkeys(bookings.values_list("offender", flat=True)):
        settle(act, person)
    return order


def checked_scope(act: Act, subject: UUID, reference: str, reason: str = "") -> OrderScope:
    """An order's own record is kept for good, so it must not say whom it was about."""
    scope = scope_of(act, subject)
    journal.require_intact(scope.department)
    check_fields(Order, {"reference": reference})
    for field, text in (("reference", reference), ("reason", reason)):
        for start, end in scope.matcher.find(text, spare_ordinary=field == "reason"):
            raise Invalid(
                f"This is kept for good, so leave out “{text[start:end]}”: "
                "it is a name or a number of the person.",
                field=field,
            )
    return scope


def _terms(act: Act, subject: UUID, reference: str, *, sealed_now: bool) -> dict[str, Any]:
    scope = checked_scope(act, subject, reference)
    bookings = tuple(booking.id for booking in scope.bookings if booking.sealed == sealed_now)
    if not bookings:
        raise Conflict("Nothing here is sealed." if sealed_now else "Nothing is left to seal here.")
    return {"reference": reference, "subject": subject, "bookings": bookings}
