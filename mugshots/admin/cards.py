"""A person's name and face, to stand above any form that acts on them."""

from django.db.models import OuterRef
from django.template.loader import render_to_string

from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from accounts.roles import Right
from mugshots import queries
from mugshots.admin import thumbnails
from mugshots.models import Booking, Offender, Photo

SHOWN_BOOKINGS = 3


def card_of(act: Act, record: object, role: str = "") -> str:
    """For an offender, or whoever a booking or photo is filed under. Showing it is logged.

    It is empty for any other record, for someone sealed, and for staff who may not read names.
    """
    photo = record if isinstance(record, Photo) else None
    record = photo.booking if photo else record
    if isinstance(record, Booking):
        person, bookings = record.offender, Booking.objects.filter(id=record.id)
    elif isinstance(record, Offender):
        person, bookings = record, queries.own_bookings(record)
    else:
        return ""
    if person.sealed or not act.can(Right.READ_OFFENDERS):
        return ""
    log_access(act, what=Access.What.READ, subject=person.id)
    newest = bookings.annotate(face=thumbnails.newest(booking=OuterRef("id"))).order_by("-position")
    # A merge may be a mistake, so the face comes from a booking that was always this record's.
    own = sorted(newest, key=lambda booking: booking.filed_under != person.id)
    any_face = Offender.objects.filter(id=person.id).values_list(
        thumbnails.newest(booking__offender=OuterRef("id")), flat=True
    )
    context = {
        "role": role,
        "person": person,
        "face": photo.id if photo else next((b.face for b in own if b.face), None) or any_face[0],
        "bookings": own[:SHOWN_BOOKINGS],
        "more": len(own[SHOWN_BOOKINGS:]),
    }
    return render_to_string("admin/gallery/card.html", context)
