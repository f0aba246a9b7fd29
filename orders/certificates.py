"""The proof that an order was carried out, and what a disclosure order lets its holder see."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access, sign_ins
from ledger import checkpoints
from ledger.models import Chain, Envelope
from mugshots.models import Booking, Order, Photo
from web.requests import staff_member

DISCLOSED_FOR = timedelta(hours=24)


def certificate(order: Order) -> dict[str, Any]:
    """The signed checkpoint ties it to the order's own event, and so to all before it."""
    event = Envelope.objects.get(chain=order.department_id, position=order.position)
    head = Chain(id=event.chain, position=event.position, hash=event.hash)
    key = checkpoints.signing_key().public_key().public_bytes_raw()
    return {
        "statement": event.sentence(),
        "checkpoint": checkpoints.sign(head, at=order.created_at).model_dump(mode="json"),
        "public_key": key.hex(),
    }


def _disclosed(act: Act, order: Order) -> QuerySet[Booking]:
    """For whoever carried out a disclosure order, for a day. Nothing for anyone else."""
    own = order.kind == Order.Kind.DISCLOSED and order.by == act.user
    current = own and act.at < order.created_at + DISCLOSED_FOR
    return Booking.with_sealed.filter(id__in=order.bookings if current else []).order_by("position")


def read_disclosed(act: Act, order: Order) -> list[Booking]:
    if bookings := list(_disclosed(act, order)):
        log_access(act, what=Access.What.READ, subject=bookings[0].offender_id, note="Sealed")
    return bookings


def disclosed_photos(act: Act, order: Order) -> QuerySet[Photo]:
    return Photo.with_sealed.filter(booking__in=_disclosed(act, order)).order_by("position")


def reauthenticate(request: HttpRequest, password: str) -> None:
    """Outside any transaction, so that a wrong password still counts towards the lockout."""
    sign_ins.confirm_password(staff_member(request), password, at=timezone.now())
