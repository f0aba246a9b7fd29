"""Looking records up for the lists of the admin and the API, and by number."""

import re
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from accounts.acts import Act
from accounts.models import Department
from ledger.refusals import Invalid
from mugshots.bulk_sql.lookups import Among
from mugshots.core import keys
from mugshots.models import Booking, Offender
from mugshots.search.finding import MOST, Search

# As an offender is called wherever a name must not stand.
_REFERENCE = re.compile(r"(?:offender\s*)?([0-9a-f]{8})", re.IGNORECASE)


@dataclass(frozen=True)
class Matches:
    people: list[UUID]
    # By number: the booking, and whose it is.
    booked: dict[UUID, UUID]
    # More people have such a name than are given here.
    incomplete: bool

    def offenders(self, records: QuerySet[Offender]) -> QuerySet[Offender]:
        return records.filter(Among("id", [*self.people, *self.booked.values()]))

    def bookings(self, records: QuerySet[Booking]) -> QuerySet[Booking]:
        return records.filter(Q(Among("offender", self.people)) | Q(id__in=self.booked))


def matches(department: UUID, text: str) -> Matches:
    """A list is not in order of likeness, so it holds the looser matches only if there is no other.

    Juveniles are found whatever the setting, since their records too must be corrected and sealed.
    """
    own = Offender.objects.filter(department=department)
    holders = own.values_list(Coalesce("merged_into", "id"), flat=True)
    identified = [id for way in _identified(text) for id in holders.filter(way)]
    booked = dict(_numbered(department, text).values_list("id", "offender"))
    if identified or booked:
        return Matches(identified, booked, incomplete=False)
    search = Search(Act.by_system(Department.objects.get(id=department)), text, juveniles=True)
    return Matches(search.as_written() or search.first(MOST), {}, search.incomplete)


def numbered(department: UUID, text: str) -> list[UUID]:
    """By booking number alone, for those who may not learn whose photo is whose."""
    return list(_numbered(department, text).values_list("id", flat=True))


def subject_named(
    act: Act, *, booking_number: str = "", person_id: str = "", sealed_too: bool = False
) -> UUID:
    """The booking with that number, or else the offender with that person ID or reference."""
    model: type[Booking | Offender] = Booking if booking_number else Offender
    ways = (
        [Q(number_key=keys.identifier(booking_number))]
        if booking_number
        else _identified(person_id)
    )
    rows = (model.with_sealed if sealed_too else model.objects).filter(department=act.department)
    found = next((row for way in ways for row in rows.filter(way)[:1]), None)
    if not found:
        raise Invalid(f"No record has that {'booking number' if booking_number else 'person ID'}.")
    return found.id


def _identified(text: str) -> list[Q]:
    ways = [Q(id_key=key)] if (key := keys.identifier(text)) else []
    if reference := _REFERENCE.fullmatch(text.strip()):
        ways.append(Q(id__range=[UUID(reference[1].ljust(32, digit)) for digit in "0f"]))
    return ways


def _numbered(department: UUID, text: str) -> QuerySet[Booking]:
    return Booking.objects.filter(department=department, number_key=keys.identifier(text))
