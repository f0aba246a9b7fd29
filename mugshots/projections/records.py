from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID, uuid5

from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact
from psycopg.types.json import Jsonb

from ledger.postgres import copy_rows
from ledger.registry import Record, projects, projects_many
from mugshots.bulk_sql.lookups import fetch_values
from mugshots.core import keys, marks
from mugshots.events import records as events
from mugshots.models import Booking, Duplicate, FormerKey, Offender
from mugshots.search import index

_NO_BIRTH = Q(birth_date=None, birth_year=None)


@projects_many(events.OffenderRegistered)
def offenders_registered(records: Sequence[Record[events.OffenderRegistered]]) -> None:
    copy_rows(Offender, [Offender.origin(r) | _offender_columns(r.event.details) for r in records])


@projects(*events.OFFENDER_CORRECTIONS)
def offender_corrected(record: Record[events.OffenderCorrected]) -> None:
    row = Offender.with_sealed.filter(id=record.stream)
    if "person_id" in record.event.changed:
        _keep_former(record, row.get().id_key, offender_id=record.stream)
    columns = _offender_columns(details := record.event.details)
    same_birth = row.filter(birth_date=details.birth_date, birth_year=details.birth_year)
    if not same_birth.update(**columns):
        row.update(**columns)
        _note_unknown_ages(Q(offender=record.stream))


def _keep_former(record: Record[Any], key: str, **owner: Any) -> None:
    if key:
        id = uuid5(record.stream, key)
        FormerKey.objects.get_or_create(id=id, department_id=record.chain, key=key, **owner)


@projects(events.OffenderReopened, events.ReopeningEnded)
def offender_reopened_or_not(record: Record[Any]) -> None:
    row = Offender.with_sealed.filter(id=record.stream)
    row.update(reopened=isinstance(record.event, events.OffenderReopened))
    reseal({row.get().holder_id})


def _offender_columns(details: events.OffenderDetails) -> dict[str, Any]:
    return vars(details) | {
        "id_key": keys.identifier(details.person_id),
        "name_key": keys.name(details.surname, details.given_names),
    }


@projects(events.OffenderMerged, events.MergeUndone)
def offender_merged_or_parted(record: Record[Any]) -> None:
    into = getattr(record.event, "into", None)
    row = Offender.with_sealed.filter(id=record.stream)
    holder = row.get().holder_id
    own = Booking.with_sealed.filter(offender=holder, filed_under=record.stream)
    own.update(offender=into or record.stream)
    row.update(merged_into=into)
    reseal({record.stream, holder, into or holder})
    _note_unknown_ages(Q(offender=into or record.stream))
    # Here, because only this handler knows whom the record has left.
    index.refresh(record.chain, {record.stream, holder, into or holder})
    pairs = Duplicate.objects.filter(Q(first=record.stream) | Q(second=record.stream))
    pairs.update(merged=Exact(_holder_of("first"), _holder_of("second")))


def _holder_of(side: str) -> Subquery:
    record = Offender.with_sealed.filter(id=OuterRef(side))
    return Subquery(record.values(holder=Coalesce("merged_into", "id")))


def _note_unknown_ages(bookings: Q) -> None:
    no_birth = Offender.with_sealed.filter(_NO_BIRTH, id=OuterRef("offender"))
    Booking.with_sealed.filter(bookings).update(age_unknown=Q(Exists(no_birth), age=None))


def reseal(offenders: Collection[UUID]) -> None:
    """Bring `sealed` up to date for these offenders and the records merged into them."""
    holder = Coalesce(OuterRef("merged_into"), OuterRef("id"))
    bookings = Booking.with_sealed.filter(offender=holder)
    reopened = Offender.with_sealed.filter(Q(id=holder) | Q(merged_into=holder), reopened=True)
    Offender.with_sealed.filter(Q(id__in=offenders) | Q(merged_into__in=offenders)).update(
        sealed=Exists(bookings) & ~Exists(bookings.filter(sealed=False)) & ~Exists(reopened)
    )


@projects_many(*events.BOOKING_RECORDINGS)
def bookings_recorded(records: Sequence[Record[events.BookingRecorded]]) -> None:
    named = {record.event.offender for record in records}
    unusual = Q(sealed=True) | Q(merged_into__isnull=False)
    holders = {
        id: merged_into or id
        for id, merged_into in fetch_values(Offender, "id", named, ["id", "merged_into"], unusual)
    }
    rows = []
    for record in records:
        event = record.event
        row = Booking.origin(record) | _booking_columns(event)
        row["offender_id"] = holders.get(event.offender, event.offender)
        row["filed_under"] = event.offender
        row["person_as_read"] = (
            event.person.model_dump_json() if isinstance(event, events.BookingImported) else ""
        )
        # Most have none, and ready-made text is far cheaper to send.
        row["marks"] = Jsonb(row["marks"]) if row["marks"] else "[]"
        row["flags"] = row["flags"] or "{}"
        row["aliases"] = row.get("aliases") or "{}"
        rows.append(row)
    ageless = {row["offender_id"] for row in rows if not row["age"]}
    undated = {each.id for each in fetch_values(Offender, "id", ageless, ["id"], _NO_BIRTH)}
    for row in rows:
        row["age_unknown"] = not row["age"] and row["offender_id"] in undated
    copy_rows(Booking, rows)
    if holders:
        reseal(set(holders.values()))


@projects(*events.BOOKING_CORRECTIONS)
def booking_corrected(record: Record[events.BookingCorrected]) -> None:
    row = Booking.with_sealed.filter(id=record.stream)
    if "booking_number" in record.event.changed:
        _keep_former(record, row.get().number_key, booking_id=record.stream)
    row.update(**_booking_columns(record.event))
    if "age" in record.event.changed:
        _note_unknown_ages(Q(id=record.stream))


@projects(events.PersonStated)
def person_stated(record: Record[events.PersonStated]) -> None:
    if not record.event.presumed:
        said = record.event.person.model_dump_json()
        Booking.with_sealed.filter(id=record.stream).update(person_as_read=said)


def _booking_columns(event: events.BookingRecorded | events.BookingCorrected) -> dict[str, Any]:
    details = event.details
    return vars(details) | {
        "marks": [vars(mark) for mark in details.marks],
        "mark_bits": marks.bits((m.kind, m.place) for m in details.marks),
        "number_key": keys.identifier(details.booking_number),
        "flags": list(event.flags),
    }


@projects(events.BookingRetained)
def booking_retained(record: Record[events.BookingRetained]) -> None:
    Booking.with_sealed.filter(id=record.stream).update(retained_until=record.event.until)


@projects_many(events.DuplicateSuspected)
def duplicates_suspected(records: Sequence[Record[events.DuplicateSuspected]]) -> None:
    copy_rows(
        Duplicate,
        [
            Duplicate.origin(r)
            | {"first_id": r.event.first, "second_id": r.event.second, "why": r.event.why}
            for r in records
        ],
    )


@projects(events.DuplicateDismissed)
def duplicate_dismissed(record: Record[events.DuplicateDismissed]) -> None:
    Duplicate.objects.filter(id=record.stream).update(dismissed=True)
