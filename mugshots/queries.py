from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any
from uuid import UUID, uuid5

from django.db.models import (
    Exists,
    ExpressionWrapper,
    Model,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
)
from django.db.models.functions import Coalesce
from django.db.models.lookups import In

from accounts.acts import Act
from accounts.models import Department
from accounts.roles import Right
from ledger.models import Envelope
from ledger.refusals import Invalid
from mugshots.core.scale import HIGHEST, LEVELS, LOWEST
from mugshots.events.codings import CODING_CHANGES
from mugshots.models import (
    Booking,
    Catalogue,
    Coding,
    Duplicate,
    Offender,
    Order,
    Photo,
    Rater,
    Tombstone,
)


def catalogue_stream(department: UUID) -> UUID:
    return uuid5(department, "catalogue")


def current_catalogue(department: UUID) -> Catalogue:
    return Catalogue.objects.filter(department=department).latest("number")


def check_values(catalogue: Catalogue, values: Mapping[str, object]) -> None:
    """For codings and answers alike. None is "not visible" or "don't know"."""
    in_use = set(catalogue.in_use)
    for key, value in values.items():
        if key not in in_use:
            raise Invalid(f"There is no feature {key[:80]!r} in use in the catalogue.")
        if value is not None and (type(value) is not int or value not in LEVELS):
            raise Invalid(
                f"{catalogue.entries[key].label}: the value must be a whole number "
                f"from {LOWEST} to {HIGHEST}, or empty."
            )


def codings_open_to(act: Act, codings: QuerySet[Coding]) -> QuerySet[Coding]:
    """A coder sees only their own, so that a second coding is independent of the first."""
    codings = codings.exclude(Exists(Photo.with_sealed.filter(id=OuterRef("photo"), sealed=True)))
    if act.can(Right.REVIEW_CODINGS):
        return codings
    # Looked up first, so that the planner knows how many codings are theirs.
    return codings.filter(rater__in=list(Rater.objects.filter(user=act.user)))


def streams_under(record: Model) -> list[UUID]:
    """The record's own stream, then those of everything filed under it."""
    below: list[QuerySet] = []
    if isinstance(record, Offender):
        photos = Photo.objects.filter(booking__offender=record)
        below += [Offender.objects.filter(merged_into=record.id), record.bookings.all(), photos]
    elif isinstance(record, Booking):
        below.append(photos := record.photos.all())
    else:
        photos = Photo.with_sealed.filter(id=record.pk)
    below.append(Coding.objects.filter(photo__in=photos))
    return [record.pk, *(id for some in below for id in some.values_list("id", flat=True))]


def holders(department: UUID, offenders: Collection[UUID]) -> dict[UUID, UUID]:
    """For each of these that was merged, the offender who now holds their bookings."""
    merged = Offender.with_sealed.filter(department=department, merged_into__isnull=False)
    return dict(merged.filter(id__in=offenders).values_list("id", Coalesce("merged_into", "id")))


def same_people(department: UUID, offenders: Collection[UUID]) -> set[UUID]:
    """These offenders, and every other id under which the same people are or were known."""
    current = {*offenders, *holders(department, offenders).values()}
    merged = Offender.with_sealed.filter(department=department, merged_into__in=current)
    return current | set(merged.values_list("id", flat=True))


def own_bookings(offender: Offender) -> QuerySet[Booking]:
    """For a merged record, those that undoing the merge would give back."""
    if offender.merged_into:
        return Booking.objects.filter(offender=offender.merged_into, filed_under=offender.id)
    return offender.bookings.all()


def unsealed_pairs(pairs: QuerySet[Duplicate]) -> QuerySet[Duplicate]:
    sealed = Offender.with_sealed.filter(sealed=True)
    return pairs.exclude(Exists(sealed.filter(id=OuterRef("first")))).exclude(
        Exists(sealed.filter(id=OuterRef("second")))
    )


@dataclass(frozen=True)
class Removal:
    expunged: bool
    order: str

    def __str__(self) -> str:
        return f"{'Expunged' if self.expunged else 'Sealed'} under order {self.order}"


def removals(department: UUID, ids: Collection[UUID]) -> dict[UUID, Removal]:
    """Which of these photos, bookings or offenders are sealed or expunged, and by what order."""
    wanted = Q(department=department, id__in=ids)
    own = Booking.with_sealed.filter(offender=Coalesce(OuterRef("merged_into"), OuterRef("id")))
    last_order = Subquery(own.order_by("-position").values("seal_order")[:1])
    sealed = [
        *Offender.with_sealed.filter(wanted, sealed=True).values_list("id", last_order),
        *Photo.with_sealed.filter(wanted, sealed=True).values_list("id", "booking__seal_order"),
        *Booking.with_sealed.filter(wanted, sealed=True).values_list("id", "seal_order"),
    ]
    expunged = Tombstone.objects.filter(wanted).values_list("id", "order__reference")
    return {id: Removal(False, order) for id, order in sealed} | {
        id: Removal(True, order) for id, order in expunged
    }


def held_bookings(order: Order) -> list[UUID]:
    """Those of a legal hold that are not yet expunged, and that no later order has unsealed."""
    later = Order.objects.filter(
        department=order.department_id,
        kind=Order.Kind.UNSEALED,
        position__gt=order.position,
        bookings__overlap=order.bookings,
    )
    waiting = set(order.bookings).difference(*later.values_list("bookings", flat=True))
    present = Booking.with_sealed.filter(id__in=waiting).order_by("position")
    return list(present.values_list("id", flat=True))


def still_held(department: UUID) -> list[Order]:
    """The expungements that wait for a legal hold to end."""
    present = ~Exists(Tombstone.objects.filter(id=OuterRef("subject")))
    orders = Order.objects.filter(present, department=department, kind=Order.Kind.HELD)
    return [order for order in orders.order_by("position") if held_bookings(order)]


def due_for_review(department: Department, today: date) -> Q:
    """Bookings past the retention period. One with no date counts from when it was entered."""
    if not department.retention_years:
        return Q(id__in=[])
    leap_day = (today.month, today.day) == (2, 29)
    cutoff = date(today.year - department.retention_years, today.month, today.day - leap_day)
    cutoff_ends = datetime.combine(cutoff, time.max, department.zone)
    old = Q(booked_on__lte=cutoff) | Q(booked_on=None, created_at__lte=cutoff_ends)
    return old & (Q(retained_until=None) | Q(retained_until__lte=today))


def reviews(department: Department, today: date) -> dict[str, Q]:
    """The reasons for which a booking needs a look."""
    return {
        "flagged": ~Q(flags=[]),
        "age": Q(age_unknown=True),
        "retention": due_for_review(department, today),
    }


def without_sealed(events: QuerySet[Envelope]) -> QuerySet[Envelope]:
    return events.exclude(stream__in=_sealed_streams())


def _sealed_streams() -> QuerySet:
    """Probed for each event, since a department may have sealed tens of thousands of records."""
    sealed = Q(id=OuterRef("stream"), sealed=True)
    of_a_coding: In = In(
        ExpressionWrapper(OuterRef("type"), TextField()),
        [kind.event_type for kind in CODING_CHANGES],
    )
    kinds: tuple[Any, ...] = (Photo, Booking, Offender)
    records = [kind.with_sealed.filter(sealed).values("id") for kind in kinds]
    codings = Coding.objects.filter(of_a_coding, id=OuterRef("stream"), photo__sealed=True)
    return codings.values("id").union(*records, all=True)
