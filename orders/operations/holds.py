"""Carrying out an expungement that was put on legal hold, once the hold has ended."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction

from accounts.acts import Act
from ledger import store
from mugshots import queries
from mugshots.events.orders import CaseNote
from mugshots.models import Import, Offender, Order
from orders.cases import holds_on, mentions_of
from orders.operations.expungement import destroy
from orders.scope import OrderScope, scope_of

# So that a case closed by mistake can be reopened before anything is destroyed.
GRACE = timedelta(days=7)
REASON = "Its legal hold ended."


def carry_out_due(act: Act) -> None:
    for order in queries.still_held(act.department.id):
        for subject in _subjects(act, order):
            scope = scope_of(act, subject)
            if _has_ended(act, order, scope):
                # Reading every case's text is too slow to do under the lock.
                _expunge(act, order, subject, mentions_of(scope))


@transaction.atomic
def _expunge(act: Act, order: Order, subject: UUID, mentions: tuple[CaseNote, ...]) -> None:
    store.lock(act.department.id)
    # Meanwhile it may have been called off, or its case reopened.
    if subject in _subjects(act, order) and _has_ended(act, order, scope := scope_of(act, subject)):
        destroy(act, scope, order.reference, REASON, mentions, ordered_at=order.created_at)


def _subjects(act: Act, order: Order) -> list[UUID]:
    """The person whom it names, unless they now have bookings that it does not hold."""
    held = queries.held_bookings(order)
    of_a_person = held and Offender.with_sealed.filter(id=order.subject).exists()
    whole = of_a_person and set(scope_of(act, order.subject).booking_ids) == set(held)
    return [order.subject] if whole else held


def _has_ended(act: Act, order: Order, scope: OrderScope) -> bool:
    """An import that is running also holds it off, since an expungement would discard that."""
    recently = act.at - GRACE
    running = Import.objects.filter(department=act.department, state=Import.State.RUNNING)
    return not (order.created_at > recently or holds_on(scope, recently) or running.exists())
