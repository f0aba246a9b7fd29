"""People are joined only by an identifier or by a member of staff, never by their name."""

from collections.abc import Iterable
from uuid import UUID, uuid5

from django.db import connection

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger import store
from ledger.refusals import Conflict, Invalid
from ledger.store import Entry
from mugshots import events
from mugshots.models import Duplicate, Offender

Pair = tuple[UUID, UUID, str]
BATCH = 500

# Each newcomer is paired with the earliest match alone, so n records make n - 1 pairs.
_LIKELY = f"""
SELECT earlier.id, new.id, '{Duplicate.Why.NAME}' FROM mugshots_offender new, LATERAL (
    SELECT id FROM (
        SELECT id, position, department_id, merged_into FROM mugshots_offender
        WHERE name_key = new.name_key AND birth_date = new.birth_date OFFSET 0
    ) namesake
    WHERE department_id = %(department)s AND id <> new.id AND merged_into IS NULL
        AND (position < new.position OR position <= %(since)s)
    ORDER BY position LIMIT 1
) earlier
WHERE new.department_id = %(department)s AND new.name_key <> '' AND new.merged_into IS NULL
    AND new.id IN (
        SELECT stream FROM ledger_event WHERE chain = %(department)s AND position > %(since)s
        AND type IN ('{events.OffenderRegistered.event_type}',
            '{events.OffenderCorrected.event_type}')
    )
UNION ALL
SELECT earlier.offender_id, booking.offender_id, '{Duplicate.Why.PHOTO}'
FROM mugshots_photo new JOIN mugshots_booking booking ON booking.id = new.booking_id, LATERAL (
    SELECT b.offender_id FROM (
        SELECT booking_id, position, department_id FROM mugshots_photo
        WHERE files && new.files OFFSET 0
    ) p JOIN mugshots_booking b ON b.id = p.booking_id
    WHERE p.department_id = %(department)s AND p.position < new.position
        AND b.offender_id <> booking.offender_id
    ORDER BY p.position LIMIT 1
) earlier
WHERE new.department_id = %(department)s AND new.position > %(since)s AND new.shown_sha256 <> ''
"""


@operation(Right.EDIT_OFFENDERS)
def merge(act: Act, *, offender: UUID, into: UUID) -> UUID:
    """Its bookings go to `into`. Both records' details stay as they are."""
    leaving, staying = act.find(Offender, offender), act.find(Offender, into)
    if offender == into:
        raise Invalid("A record cannot be merged into itself.", field="into")
    if leaving.merged_into or staying.merged_into:
        raise Conflict("One of these records is already merged into another.")
    earlier = Offender.with_sealed.filter(merged_into=offender).values_list("id", flat=True)
    act.append_all([Entry(id, events.OffenderMerged(into=into)) for id in (offender, *earlier)])
    return into


@operation(Right.EDIT_OFFENDERS)
def undo_merge(act: Act, *, offender: UUID) -> UUID:
    if not act.find(Offender, offender).merged_into:
        raise Conflict("This record is not merged into another.")
    return act.append(offender, events.MergeUndone())


@operation(Right.EDIT_OFFENDERS)
def dismiss(act: Act, *, duplicate: UUID) -> UUID:
    if act.find(Duplicate, duplicate).dismissed:
        raise Conflict("This pair was already judged to be different people.")
    return act.append(duplicate, events.DuplicateDismissed())


def find_duplicates(act: Act, *, since: int) -> None:
    """List the likely duplicates of whoever was added or corrected after that ledger position."""
    with connection.cursor() as cursor:
        cursor.execute(_LIKELY, {"department": act.department.id, "since": since})
        while pairs := cursor.fetchmany(BATCH):
            suspect(act, pairs=pairs)


@operation(Right.EDIT_OFFENDERS)
def suspect(act: Act, *, pairs: Iterable[Pair]) -> UUID:
    """A pair is listed once, whatever was then decided."""
    department = act.department.id
    found = {
        uuid5(department, f"pair {min(first, second)} {max(first, second)}"): (
            events.DuplicateSuspected(first=first, second=second, why=why)
        )
        for first, second, why in pairs
    }
    known = store.versions_of(department, found)
    named = {id for pair in found.values() for id in (pair.first, pair.second)}
    present = set(Offender.with_sealed.filter(id__in=named).values_list("id", flat=True))
    act.append_all(
        [
            Entry(id, pair)
            for id, pair in found.items()
            if id not in known and {pair.first, pair.second} <= present
        ]
    )
    return department
