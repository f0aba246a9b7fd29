from collections.abc import Mapping
from typing import Any, cast
from uuid import UUID

from accounts.acts import Act
from mugshots import journal
from mugshots.events.orders import ExpungementHeld, RecordsSealed
from mugshots.history.versions import own_numbers
from mugshots.models import Order, Photo

_HELD_BEFORE = "It was on hold when a restore lost it."


def seal_returning(act: Act, barred: journal.Barred, numbers: Mapping[UUID, str]) -> None:
    """Of these new bookings, seal and hold those that were so before a restore lost them."""
    for booking, number in numbers.items():
        if reference := barred.sealing(number):
            terms: dict[str, Any] = {"subject": booking, "bookings": (booking,)}
            enter_in_journal(act, act.create(RecordsSealed(reference=reference, **terms)))
            if order := barred.hold(number):
                held = ExpungementHeld(reference=order, holds=(), reason=_HELD_BEFORE, **terms)
                enter_in_journal(act, act.create(held))


def enter_in_journal(act: Act, order: UUID) -> UUID:
    """So that a restore from an earlier backup carries it out again."""
    journal.add(act.department.id, [journal_entry(act.find(Order, order))])
    return order


def journal_entry(order: Order) -> journal.JournalEntry:
    """For a sealing, an unsealing or a hold."""
    department = order.department_id
    photos = Photo.with_sealed.filter(booking__in=order.bookings).values_list("id", flat=True)
    numbers = own_numbers(department, order.bookings)
    return journal.JournalEntry(
        department=department,
        reference=order.reference,
        at=order.created_at,
        records=(*order.bookings, *photos),
        hashes=tuple(sorted(journal.keyed(department, "booking", each) for each in numbers)),
        action=cast(journal.Action, order.kind),
        order=order.id,
        subject=order.subject,
    )
