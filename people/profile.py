"""What the gallery holds on one person, as their page and their bulletin give it."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from uuid import UUID

from django.db.models import F
from django.db.models.functions import Coalesce

from accounts import customs
from accounts.acts import Act
from ledger.refusals import NotFound
from mugshots.core.births import age_on
from mugshots.core.looks import LOOKS, in_words
from mugshots.events.records import Mark
from mugshots.models import Booking, Offender, Photo
from mugshots.search.people import people_with_ids


@dataclass(frozen=True)
class Recorded:
    """With the date of the latest booking that gives it, since people change."""

    label: str
    value: str
    on: date | None


@dataclass
class Profile:
    person: Offender
    aliases: list[str]
    former_names: list[str]
    # Both latest first, and without what is sealed or a juvenile's.
    bookings: list[Booking]
    photos: list[Photo]
    today: date

    @cached_property
    def current_photos(self) -> list[Photo]:
        """A photo is often withdrawn because it is of someone else."""
        return [each for each in self.photos if each.shown_sha256 and not each.withdrawn]

    @property
    def portrait(self) -> Photo | None:
        return next((each for each in self.current_photos if each.is_face), None)

    @property
    def birth(self) -> str:
        born, year = self.person.birth_date, self.person.birth_year
        if born is None:
            return str(year or "")
        return f"{customs.current().day(born)} (age {age_on(self.today, born)})"

    @property
    def identity(self) -> list[tuple[str, str]]:
        facts = {
            "Also known as": "; ".join(self.aliases),
            "Other names": "; ".join(self.former_names),
            "Born": self.birth,
            "Sex": self.person.get_sex_display(),
            "Recorded race": self.person.race,
            "Person ID": self.person.person_id,
        }
        return [(label, value) for label, value in facts.items() if value]

    @cached_property
    def descriptors(self) -> list[Recorded]:
        recorded = [(descriptors_in(each), each.booked_on) for each in self.bookings]
        latest = (
            next((Recorded(label, own[label], on) for own, on in recorded if own[label]), None)
            for label in (recorded[0][0] if recorded else ())
        )
        return [each for each in latest if each]

    @cached_property
    def marks(self) -> list[Recorded]:
        """Each once. A booking that omits a mark does not prove that it has gone."""
        found: dict[str, Recorded] = {}
        for booking in self.bookings:
            for mark in (Mark(**each) for each in booking.marks):
                label = ", ".join(filter(None, [mark.kind.capitalize(), mark.place]))
                recorded = Recorded(label, mark.description, booking.booked_on)
                found.setdefault(str(mark).casefold(), recorded)
        return list(found.values())


def descriptors_in(booking: Booking) -> dict[str, str]:
    looks = {
        field.replace("_", " ").capitalize(): in_words(getattr(booking, field)).capitalize()
        for field in LOOKS
    }
    return {"Height": booking.height, "Weight": booking.weight, **looks}


def profile_of(act: Act, offender: UUID) -> Profile:
    """A merged record gives the profile of the one that holds its bookings."""
    person = act.find(Offender, offender)
    if person.merged_into:
        person = act.find(Offender, person.merged_into)
    found = people_with_ids(act.department, [person.id]).get(person.id)
    if found is None:
        raise NotFound("The department’s settings keep this record out of searches and lineups.")
    bookings = Booking.objects.filter(id__in=[each.id for each in found.bookings])
    photos = Photo.objects.filter(booking__in=bookings)
    if not act.department.include_juveniles:
        # An adult's booking may hold a photo that was taken years before.
        photos = photos.exclude(matrix_row__juvenile=True)
    dated = photos.select_related("booking").annotate(
        day=Coalesce("taken_on", "booking__booked_on")
    )
    return Profile(
        person,
        found.aliases,
        found.former_names,
        list(bookings.order_by(F("booked_on").desc(nulls_last=True), "-position")),
        list(dated.order_by(F("day").desc(nulls_last=True), "-position")),
        act.today,
    )
