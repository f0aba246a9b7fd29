"""Every name and number by which records were ever known."""

from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from mugshots.core import keys
from mugshots.core.names import NameMatcher
from mugshots.history.versions import ever_recorded
from mugshots.models import Booking


@dataclass(frozen=True)
class Identity:
    # Each is a surname with its given names.
    names: set[tuple[str, str]]
    person_ids: set[str]
    booking_numbers: set[str]

    def matcher(self, *, given_names: bool = True) -> NameMatcher:
        names = [surname or given for surname, given in self.names]
        names += [given for _, given in self.names if given_names]
        return NameMatcher(names=names, phrases=self.person_ids | self.booking_numbers)


def identity_of(department: UUID, records: Collection[UUID]) -> Identity:
    """Of these offenders and bookings, from their events, so that a correction hides nothing."""
    ever = ever_recorded(department, records)
    return Identity(
        names={(each.surname, each.given_names) for each in ever.people} - {("", "")},
        person_ids={each.person_id for each in ever.people} - {""},
        booking_numbers={each.booking_number for each in ever.bookings},
    )


def own_numbers(department: UUID, bookings: Collection[UUID]) -> set[str]:
    """Past ones too, but not one that was a slip and is rightly another booking's."""
    ever = set(map(keys.identifier, identity_of(department, bookings).booking_numbers))
    others = Booking.with_sealed.filter(department=department, number_key__in=ever)
    return ever - set(others.exclude(id__in=bookings).values_list("number_key", flat=True))
