"""Sealing hides bookings and destroys nothing. `subject` is an offender or one booking."""

from uuid import UUID

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.refusals import Conflict, Invalid
from ledger.validation import check_fields
from mugshots import events
from mugshots.erasure import Scope, naming, scope_of
from mugshots.models import Order


@operation(Right.SEAL)
def seal(act: Act, *, subject: UUID, reference: str) -> UUID:
    return _order(act, events.RecordsSealed, subject, reference, sealed_now=False)


@operation(Right.SEAL)
def unseal(act: Act, *, subject: UUID, reference: str) -> UUID:
    return _order(act, events.RecordsUnsealed, subject, reference, sealed_now=True)


@operation(Right.SEAL)
def disclose(act: Act, *, subject: UUID, reference: str) -> UUID:
    """The bookings stay sealed. The order's own page shows them, to whoever carried it out."""
    return _order(act, events.SealedDisclosed, subject, reference, sealed_now=True)


def check_wording(scope: Scope, reference: str, reason: str = "") -> None:
    """An order's own record is kept for good, so it must not carry the name."""
    check_fields(Order, {"reference": reference})
    names = naming(name for name in scope.names if len(name) > 2)
    for field, text in (("reference", reference), ("reason", reason)):
        if names.search(text):
            raise Invalid("This is kept for good, so leave the person's name out.", field=field)


def _order(act: Act, kind: type, subject: UUID, reference: str, *, sealed_now: bool) -> UUID:
    scope = scope_of(act, subject)
    check_wording(scope, reference)
    bookings = tuple(booking.id for booking in scope.bookings if booking.sealed == sealed_now)
    if not bookings:
        raise Conflict("Nothing here is sealed." if sealed_now else "Nothing is left to seal here.")
    return act.create(kind(reference=reference, subject=subject, bookings=bookings))


OPERATIONS = {"seal": seal, "unseal": unseal, "disclose": disclose}
