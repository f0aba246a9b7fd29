"""What the roster said of a person when a search ran, read back from the ledger."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from mugshots.core.looks import LOOKS
from mugshots.events.records import BookingDetails, OffenderDetails
from mugshots.history.versions import Change, changes_to
from mugshots.models import Offender, Photo
from retrieval.core.records import UNKNOWN_DATE
from retrieval.core.roster_entries import RosterEntry
from retrieval.filters import day_number, years_before
from retrieval.queries import searchable
from retrieval.results import Result


@dataclass(frozen=True)
class PastRecord:
    person: OffenderDetails
    booking: BookingDetails
    # Of the photo, which dates a booking that has no date.
    taken_on: date | None

    @property
    def entry(self) -> RosterEntry:
        booking = self.booking
        return RosterEntry(
            sex=self.person.sex,
            born=self._born,
            height_cm=booking.height_cm,
            weight_kg=booking.weight_kg,
            looks={name: getattr(booking, name) for name in LOOKS},
            marks=[(mark.kind, mark.place) for mark in booking.marks],
            marks_checked=booking.marks_checked,
        )

    @property
    def _born(self) -> tuple[int, int]:
        person, age, booked = self.person, self.booking.age, self.booking.booked_on or self.taken_on
        if person.birth_date:
            first = last = person.birth_date
        elif person.birth_year:
            first, last = date(person.birth_year, 1, 1), date(person.birth_year, 12, 31)
        elif age is not None and booked:
            last = years_before(booked, age)
            first = years_before(last, 1)
        else:
            return UNKNOWN_DATE, UNKNOWN_DATE
        return day_number(first), day_number(last)


def records_at(photo: Photo, result: Result) -> list[PastRecord]:
    """The photo's own booking, and then the person's others that may still be shown."""
    filed = Offender.with_sealed.filter(department=photo.department_id)
    key = dict(zip(result.photos, result.people, strict=True)).get(photo.position)
    holder = filed.filter(position=key).first() or photo.booking.offender
    others = searchable(photo.department).filter(position__lte=result.position)
    if holder.merged_into:
        others = others.filter(booking__filed_under=holder.id)
    else:
        others = others.filter(booking__offender=holder)
    photos = [photo, *others.exclude(booking=photo.booking_id).select_related("booking")]
    streams = {holder.id, *(id for p in photos for id in (p.booking_id, p.booking.filed_under))}
    changes = changes_to(photo.department_id, streams)

    def person(of: Photo) -> OffenderDetails:
        """After a merge, what only the booking's first record knew still holds."""
        own, held = (_details(changes[id], result) for id in (of.booking.filed_under, holder.id))
        return OffenderDetails(**own | {name: value for name, value in held.items() if value})

    return [
        PastRecord(
            person(each),
            BookingDetails(**{"booking_number": ""} | _details(changes[each.booking_id], result)),
            each.taken_on,
        )
        for each in photos
    ]


def _details(changes: list[Change], result: Result) -> dict[str, Any]:
    then = [change.event for change in changes if change.position <= result.position]
    held = [event.details for event in then if hasattr(event, "details")]
    return dict(vars(held[-1])) if held else {}
