"""Keeping an offender's details to what their visible bookings say, after an order or a merge."""

from collections.abc import Collection, Mapping
from typing import Any
from uuid import UUID

from accounts.acts import Act
from ledger import redaction
from ledger.queries import history
from ledger.store import Entry
from mugshots.events.records import (
    CorrectionSetAside,
    OffenderAmended,
    OffenderDetails,
    PersonStated,
    ReopeningEnded,
)
from mugshots.history.sources import FIELDS, NAMES, NOTHING, BookingSource, Sources, rank
from mugshots.history.versions import changes_to, details_of, differences
from mugshots.models import Booking, Offender


def settle(act: Act, person: UUID, *, leaving: Collection[UUID] = (), order: str = "") -> None:
    """Under the lock. `leaving` are bookings that the order is about to expunge.

    Whatever only those or the sealed ones said goes from the person's records, and from their
    earlier events. A sealed booking's own stream keeps it, and unsealing brings it back.
    """
    reopened = [record.id for record in _records_of(person) if record.reopened]
    act.append_all([Entry(id, ReopeningEnded()) for id in reopened])
    reread(act, person, leaving=leaving, order=order)


def reread(act: Act, person: UUID, *, leaving: Collection[UUID] = (), order: str = "") -> None:
    records = _records_of(person)
    bookings = list(Booking.with_sealed.filter(offender__in=records))
    staying = [booking for booking in bookings if booking.id not in leaving]
    if leaving and not staying:
        return
    shown = {booking.id for booking in staying if not booking.sealed}
    if not shown and not any(record.reopened for record in records):
        # No one sees this person but through an order, which needs their name.
        shown = {booking.id for booking in staying}
    changes = changes_to(act.department.id, [each.id for each in (*records, *bookings)])
    sources = {
        record: Sources(
            changes[record.id],
            {
                b.id: BookingSource.of(
                    rank(b.booked_on, b.number_key), b.id in shown, changes[b.id]
                )
                for b in bookings
                if b.filed_under == record.id
            },
        )
        for record in records
    }
    readings = {record: sources[record].reading() for record in records}
    named = next(filter(_names, readings.values()), {})
    for record, own in readings.items():
        if not (sources[record].visible or _names(own)):
            # All that is left of the person is under a record merged with this one.
            own = own | named | {name: value for name, value in own.items() if value}
        _bring_into_line(act, record, sources[record], own, order)


def _records_of(person: UUID) -> list[Offender]:
    """The one that holds the bookings comes first."""
    records = Offender.with_sealed.get(id=person).all_records()
    return sorted(records, key=lambda record: bool(record.merged_into))


def _names(values: Mapping[str, Any]) -> bool:
    return any(values[name] for name in NAMES)


def _bring_into_line(
    act: Act, record: Offender, sources: Sources, values: Mapping[str, Any], order: str
) -> None:
    held = details_of(OffenderDetails, record)
    details = held.model_copy(update=values)
    allowed = {name: sources.supported(name) | {values[name]} for name in FIELDS}
    payloads, before = _struck(sources, allowed)
    if payloads:
        act.append_all(_kept_with_bookings(sources))
        envelopes = history(act.department.id, [record.id]).filter(position__in=payloads)
        redaction.restate(act.stamp, {e: payloads[e.position] for e in envelopes}, order=order)
    if payloads or details != held:
        changed = differences(before, details)
        event = OffenderAmended(details=details, changed=changed, before=before, by_hand=False)
        act.append(record.id, event)


def _struck(
    sources: Sources, allowed: Mapping[str, set[Any]]
) -> tuple[dict[int, dict[str, Any]], OffenderDetails]:
    """The payloads that must change, by position, and the details in which they would end.

    They tell the record's history as if the values that are not allowed had never come.
    """
    payloads, before = {}, NOTHING
    for change, details in sources.held:
        event = change.event
        is_change = "changed" in vars(event)
        under = before if is_change else NOTHING
        struck = {n: getattr(under, n) for n in FIELDS if getattr(details, n) not in allowed[n]}
        after = details.model_copy(update=struck)
        parts: dict[str, Any] = {"details": after}
        if is_change:
            parts["changed"] = tuple(n for n in vars(event)["changed"] if n not in struck)
        if "before" in vars(event):
            parts["before"] = under
        if (restated := event.model_copy(update=parts)) != event:
            payloads[change.position] = restated.model_dump(mode="json")
        if is_change or change is sources.held[0][0]:
            before = after
    return payloads, before


def _kept_with_bookings(sources: Sources) -> list[Entry]:
    """What could no longer be worked out from the offender's events, once they are restated."""
    entries = [
        Entry(id, PersonStated(person=row.presumed, presumed=True))
        for id, row in sources.rows.items()
        if row.presumed != NOTHING and not row.presumption_kept
    ]
    for each in {correction.field: correction for correction in sources.by_hand}.values():
        for id in sources.respelt_by(each):
            entries.append(Entry(id, CorrectionSetAside(field=each.field, value=each.value)))
    return entries
