"""The records that an order covers."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q
from django.utils.functional import cached_property

from accounts.acts import Act
from ledger.refusals import NotFound
from mugshots.core.names import NameMatcher
from mugshots.history.versions import Versions, ever_recorded
from mugshots.models import Booking, Coding, Duplicate, Offender, Photo


@dataclass(frozen=True)
class OrderScope:
    """The records under an order that names one offender, or one booking."""

    department: UUID
    subject: UUID
    # Every record of the person, and those of them that would be left with no booking.
    person: list[Offender]
    offenders: list[Offender]
    bookings: list[Booking]
    photos: list[Photo]

    @property
    def holder(self) -> Offender:
        return next(one for one in self.person if not one.merged_into)

    @property
    def names_the_person(self) -> bool:
        return any(offender.id == self.subject for offender in self.person)

    @property
    def photo_ids(self) -> list[UUID]:
        return [photo.id for photo in self.photos]

    @property
    def booking_ids(self) -> tuple[UUID, ...]:
        return tuple(booking.id for booking in self.bookings)

    @cached_property
    def codings(self) -> list[UUID]:
        return list(Coding.objects.filter(photo__in=self.photos).values_list("id", flat=True))

    @cached_property
    def streams(self) -> list[UUID]:
        pairs = Duplicate.objects.filter(Q(first__in=self.offenders) | Q(second__in=self.offenders))
        rows = (*self.offenders, *self.bookings, *self.photos, *pairs)
        return [*(row.id for row in rows), *self.codings]

    @cached_property
    def shared_photos(self) -> list[Photo]:
        """Other records' photos that are made of the same files."""
        files = [file for photo in self.photos for file in photo.files]
        others = Photo.with_sealed.filter(department=self.department, files__overlap=files)
        return list(others.exclude(id__in=self.photo_ids))

    @cached_property
    def files(self) -> set[str]:
        own = {file for photo in self.photos for file in photo.files}
        return own - {file for photo in self.shared_photos for file in photo.files}

    @cached_property
    def identity(self) -> Versions:
        return ever_recorded(self.department, [*(one.id for one in self.person), *self.booking_ids])

    @cached_property
    def staying_bookings(self) -> list[UUID]:
        theirs = Booking.with_sealed.filter(offender__in=self.person)
        return list(theirs.exclude(id__in=self.booking_ids).values_list("id", flat=True))

    @cached_property
    def staying_names(self) -> set[tuple[str, str]]:
        """Those on the person's other bookings. One made by hand has the record's own."""
        if not self.staying_bookings:
            return set()
        return ever_recorded(self.department, self.staying_bookings).names or self.identity.names

    @cached_property
    def matcher(self) -> NameMatcher:
        return self.identity.matcher()


def scope_of(act: Act, subject: UUID) -> OrderScope:
    """Sealed records included, and following merges."""
    people = Offender.with_sealed.filter(department=act.department)
    booking = Booking.with_sealed.filter(department=act.department, id=subject).first()
    named = people.filter(id=booking.offender_id if booking else subject).first()
    if named is None:
        raise NotFound("There is no such offender or booking.")
    holder = named.holder_id
    person = list(named.all_records())
    held = list(Booking.with_sealed.filter(offender=holder).order_by("position"))
    bookings = [booking] if booking else held
    staying = {id for b in held if b not in bookings for id in (b.filed_under, holder)}
    photos = list(Photo.with_sealed.filter(booking__in=bookings).order_by("position"))
    offenders = [one for one in person if one.id not in staying]
    return OrderScope(act.department.id, subject, person, offenders, bookings, photos)
