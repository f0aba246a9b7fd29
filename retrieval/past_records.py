"""What the roster said of a person when a search ran, read back from the ledger."""

from dataclasses import dataclass
from datetime import date
from typing import Any
from uuid import UUID

from ledger.registry import Event
from mugshots.core.births import years_before
from mugshots.core.looks import LOOKS
from mugshots.events.records import BookingDetails, MergeUndone, OffenderDetails, OffenderMerged
from mugshots.history.versions import changes_to
from mugshots.models import Offender, Photo
from retrieval.core.records import UNKNOWN_DATE
from retrieval.core.roster_entries import RosterEntry
from retrieval.filters import day_number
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
    department = photo.department
    key = dict(zip(result.photos, result.people, strict=True)).get(photo.position, 0)
    holder = Offender.with_sealed.filter(department=department, position=key).first()
    holder = holder or photo.booking.offender
    others = searchable(department).filter(
        booking__offender=holder.holder_id, position__lte=result.position
    )
    photos = [photo, *others.exclude(booking=photo.booking_id).select_related("booking")]
    streams = {*holder.all_records().values_list("id", flat=True), photo.booking.filed_under}
    changes = changes_to(department.id, streams | {each.booking_id for each in photos})

    def then(stream: UUID) -> list[Event]:
        return [change.event for change in changes[stream] if change.position <= result.position]

    def holder_then(record: UUID) -> UUID:
        merges = [each for each in then(record) if isinstance(each, OffenderMerged | MergeUndone)]
        last = merges[-1] if merges else None
        return holder_then(last.into) if isinstance(last, OffenderMerged) else record

    def past(of: Photo) -> PastRecord:
        # After a merge, what only the booking's first record knew still holds.
        own, held = _details(then(of.booking.filed_under)), _details(then(holder.id))
        person = OffenderDetails(**own | {name: value for name, value in held.items() if value})
        booking = {"booking_number": ""} | _details(then(of.booking_id))
        return PastRecord(person, BookingDetails.model_validate(booking), of.taken_on)

    return [
        past(p) for p in photos if p is photo or holder_then(p.booking.filed_under) == holder.id
    ]


def _details(events: list[Event]) -> dict[str, Any]:
    held = [event.details for event in events if hasattr(event, "details")]
    return dict(vars(held[-1])) if held else {}
