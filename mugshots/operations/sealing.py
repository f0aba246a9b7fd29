"""Sealing hides bookings and destroys nothing. `subject` is an offender or one booking."""

from collections.abc import Mapping
from typing import Any, cast
from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.validation import check_fields
from mugshots import events, journal
from mugshots.erasure import Scope, scope_of
from mugshots.known_as import own_numbers
from mugshots.models import Booking, Order, Photo
from mugshots.operations.identities import settle

_HELD_BEFORE = "It was on hold when a restore lost it."


@operation(Right.SEAL)
def seal(act: Act, *, subject: UUID, reference: str) -> UUID:
    terms = _terms(act, subject, reference, sealed_now=False)
    return enter_in_journal(act, record_order(act, events.RecordsSealed(**terms)))


@operation(Right.SEAL)
def unseal(act: Act, *, subject: UUID, reference: str) -> UUID:
    """It also calls off any expungement of these bookings that is on legal hold."""
    terms = _terms(act, subject, reference, sealed_now=True)
    return enter_in_journal(act, record_order(act, events.RecordsUnsealed(**terms)))


@operation(Right.SEAL)
def disclose(act: Act, *, subject: UUID, reference: str) -> UUID:
    """The bookings stay sealed. The order's own page shows them, to whoever carried it out."""
    return act.create(events.SealedDisclosed(**_terms(act, subject, reference, sealed_now=True)))


def seal_returning(act: Act, numbers: Mapping[UUID, str]) -> None:
    """Of these new bookings, seal and hold those that were so before a restore lost them."""
    barred = journal.barred(act.department.id)
    for booking, number in numbers.items():
        terms: dict[str, Any] = {"subject": booking, "bookings": (booking,)}
        if reference := barred.sealing(number):
            enter_in_journal(act, act.create(events.RecordsSealed(reference=reference, **terms)))
            if order := barred.hold(number):
                held = events.ExpungementHeld(
                    reference=order, holds=(), reason=_HELD_BEFORE, **terms
                )
                enter_in_journal(act, act.create(held))


def record_order(
    act: Act, event: events.RecordsSealed | events.RecordsUnsealed, id: UUID | None = None
) -> UUID:
    """A person's details follow the bookings that can be seen."""
    order = act.create(event, id)
    bookings = Booking.with_sealed.filter(id__in=event.bookings).order_by("position")
    for person in dict.fromkeys(bookings.values_list("offender", flat=True)):
        settle(act, person)
    return order


def enter_in_journal(act: Act, order: UUID) -> UUID:
    """So that a restore from an earlier backup carries it out again."""
    journal.add(act.department.id, [journal_entry(act.find(Order, order))])
    return order


def journal_entry(order: Order) -> journal.Entry:
    """For a sealing, an unsealing or a hold."""
    department = order.department_id
    photos = Photo.with_sealed.filter(booking__in=order.bookings).values_list("id", flat=True)
    numbers = own_numbers(department, order.bookings)
    return journal.Entry(
        department=department,
        reference=order.reference,
        at=order.created_at,
        records=(*order.bookings, *photos),
        hashes=tuple(sorted(journal.keyed(department, "booking", each) for each in numbers)),
        action=cast(journal.Action, order.kind),
        order=order.id,
        subject=order.subject,
    )


def check_wording(scope: Scope, reference: str, reason: str = "") -> None:
    """An order's own record is kept for good, so it must not say whom it was about."""
    check_fields(Order, {"reference": reference})
    for field, text in (("reference", reference), ("reason", reason)):
        for start, end in scope.matcher.find(text, spare_ordinary=field == "reason"):
            raise Invalid(
                f"This is kept for good, so leave out “{text[start:end]}”: "
                "it is a name or a number of the person.",
                field=field,
            )


def _terms(act: Act, subject: UUID, reference: str, *, sealed_now: bool) -> dict[str, Any]:
    scope = scope_of(act, subject)
    journal.require_intact(scope.department)
    check_wording(scope, reference)
    bookings = tuple(booking.id for booking in scope.bookings if booking.sealed == sealed_now)
    if not bookings:
        raise Conflict("Nothing here is sealed." if sealed_now else "Nothing is left to seal here.")
    return {"reference": reference, "subject": subject, "bookings": bookings}
