"""Looking people up by what staff type. Every lookup is an index probe."""

from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.acts import Act
from ledger.refusals import Invalid
from mugshots.core import keys
from mugshots.importing.words import split_name
from mugshots.models import Booking, Offender

MOST = 1000


def people(department: UUID, text: str) -> list[UUID]:
    """By person ID, booking number, or the start of a name written either way round."""
    first, _, rest = text.strip().partition(" ")
    forms = [split_name(text)] if "," in text else [(text, ""), (first, rest), split_name(text)]
    own = Offender.objects.filter(department=department)
    found = [own.filter(id_key=keys.identifier(text))]
    found += [own.filter(name_key__startswith=key) for key in {keys.name(*f) for f in forms} if key]
    rows = [row for some in found for row in some.values_list("id", "merged_into")[:MOST]]
    return [holder or id for id, holder in rows]


def offenders(records: QuerySet[Offender], department: UUID, text: str) -> QuerySet[Offender]:
    booked = _numbered(department, text).values_list("offender", flat=True)
    return records.filter(id__in=[*people(department, text), *booked])


def bookings(department: UUID, text: str) -> list[UUID]:
    theirs = Booking.objects.filter(offender__in=people(department, text))
    found = (_numbered(department, text), theirs)
    return [id for some in found for id in some.values_list("id", flat=True)]


def numbered(department: UUID, text: str) -> list[UUID]:
    """By booking number alone, for those who may not learn whose photo is whose."""
    return list(_numbered(department, text).values_list("id", flat=True))


def subject_named(act: Act, number: str, person_id: str, *, sealed_too: bool = False) -> UUID:
    """The booking with that number, or else the offender with that person ID."""
    model, key = (Booking, Q(number_key=keys.identifier(number)))
    if not number:
        model, key = Offender, Q(id_key=keys.identifier(person_id)) & ~Q(id_key="")  # type: ignore[assignment]
    rows = model.with_sealed if sealed_too else model.objects
    found = rows.filter(key, department=act.department).first()
    if found is None:
        raise Invalid(f"No record has that {'booking number' if number else 'person ID'}.")
    return found.id


def _numbered(department: UUID, text: str) -> QuerySet[Booking]:
    return Booking.objects.filter(department=department, number_key=keys.identifier(text))
