"""What an expungement covers, and how other apps join in.

An app takes part by having a module `erasure` that adds to the lists below.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Q
from django.utils.functional import cached_property
from django.utils.module_loading import autodiscover_modules

from accounts.acts import Act
from ledger.refusals import NotFound
from mugshots import journal
from mugshots.core.names import Matcher
from mugshots.events import CaseNote
from mugshots.known_as import Identity, identity_of
from mugshots.models import Booking, Coding, Duplicate, Offender, Photo


@dataclass(frozen=True)
class Scope:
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
    def identity(self) -> Identity:
        return identity_of(self.department, [*(one.id for one in self.person), *self.booking_ids])

    @cached_property
    def matcher(self) -> Matcher:
        return self.identity.matcher()


def scope_of(act: Act, subject: UUID) -> Scope:
    """Sealed records included, and following merges."""
    people = Offender.with_sealed.filter(department=act.department)
    booking = Booking.with_sealed.filter(department=act.department, id=subject).first()
    named = people.filter(id=booking.offender_id if booking else subject).first()
    if named is None:
        raise NotFound("There is no such offender or booking.")
    holder = named.merged_into or named.id
    person = list(people.filter(Q(id=holder) | Q(merged_into=holder)).order_by("position"))
    held = list(Booking.with_sealed.filter(offender=holder).order_by("position"))
    bookings = [booking] if booking else held
    staying = {id for b in held if b not in bookings for id in (b.filed_under, holder)}
    photos = list(Photo.with_sealed.filter(booking__in=bookings).order_by("position"))
    offenders = [one for one in person if one.id not in staying]
    return Scope(act.department.id, subject, person, offenders, bookings, photos)


@dataclass(frozen=True)
class Eraser:
    """For what an app keeps about the records. Each is called before any row is deleted."""

    # How many of each kind of thing would go, by plural name, for the preview and certificate.
    count: Callable[[Scope], Mapping[str, int]]
    # Runs under the department's lock, and is told the order's reference.
    erase: Callable[[Act, Scope, str], None]
    # The positions of single events whose payloads must go, in streams that stay.
    events: Callable[[Scope], Iterable[int]] = lambda scope: ()


ERASERS: list[Eraser] = []
# Each gives the cases that showed one of the photos, and are open or were closed after that time.
HOLDS: list[Callable[[Scope, datetime | None], Iterable[CaseNote]]] = []
# Each gives the places where text names the person.
MENTIONS: list[Callable[[Scope], Iterable[CaseNote]]] = []
# After a restore, each redacts again what a journal's entry lists. Repeating it changes nothing.
REDACTORS: list[Callable[[Act, journal.Entry], None]] = []


def discover() -> None:
    autodiscover_modules("erasure")
