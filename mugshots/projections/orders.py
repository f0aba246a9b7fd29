from typing import Any

from accounts.actors import user_id
from ledger.registry import Event, Record, projects
from mugshots.events import orders as events
from mugshots.models import Booking, Order, Photo, Tombstone
from mugshots.projections.records import reseal

KINDS: dict[type[Event], str] = {
    events.RecordsSealed: Order.Kind.SEALED,
    events.RecordsUnsealed: Order.Kind.UNSEALED,
    events.SealedDisclosed: Order.Kind.DISCLOSED,
    events.ExpungementHeld: Order.Kind.HELD,
    events.RecordsExpunged: Order.Kind.EXPUNGED,
}


@projects(*KINDS)
def order_carried_out(record: Record[Any]) -> None:
    event = record.event
    Order.objects.create(
        **Order.origin(record),
        kind=KINDS[type(event)],
        reference=event.reference,
        by_id=user_id(record.actor),
        subject=event.subject,
        bookings=list(event.bookings),
        details=event.model_dump(mode="json", exclude=set(events.Ordered.model_fields)),
    )


@projects(events.RecordsSealed, events.RecordsUnsealed)
def records_sealed_or_unsealed(record: Record[Any]) -> None:
    sealed = isinstance(record.event, events.RecordsSealed)
    bookings = Booking.with_sealed.filter(id__in=record.event.bookings)
    bookings.update(sealed=sealed, seal_order=record.event.reference if sealed else "")
    Photo.with_sealed.filter(booking__in=bookings).update(sealed=sealed)
    reseal(set(bookings.values_list("offender", flat=True)))


@projects(events.RecordsExpunged)
def records_expunged(record: Record[events.RecordsExpunged]) -> None:
    event = record.event
    Tombstone.objects.bulk_create(
        Tombstone(**Tombstone.origin(record) | {"id": id}, order_id=record.stream)
        for id in (*event.offenders, *event.bookings, *event.photos)
    )
