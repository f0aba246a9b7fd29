"""People are joined only by an identifier or by a member of staff, never by their name."""

from collections.abc import Iterable
from itertools import takewhile
from uuid import UUID, uuid5

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger import store
from ledger.refusals import Conflict, Invalid
from ledger.store import Entry
from mugshots.bulk_sql.duplicates import Pair, likely_pairs
from mugshots.core.births import booked_before_birth
from mugshots.events.records import (
    DuplicateDismissed,
    DuplicateSuspected,
    MergeUndone,
    OffenderMerged,
)
from mugshots.history.versions import Change, changes_to
from mugshots.models import Booking, Duplicate, Offender
from mugshots.operations import offender_details


@operation(Right.EDIT_OFFENDERS)
def merge(act: Act, *, offender: UUID, into: UUID) -> UUID:
    """Its bookings go to `into`. Both records' details stay as they are."""
    check_merge(act.find(Offender, offender), act.find(Offender, into))
    earlier = Offender.with_sealed.filter(merged_into=offender).values_list("id", flat=True)
    act.append_all([Entry(id, OffenderMerged(into=into)) for id in (offender, *earlier)])
    return into


def check_merge(leaving: Offender, staying: Offender) -> None:
    if leaving == staying:
        raise Invalid("A record cannot be merged into itself.", field="into")
    if leaving.merged_into or staying.merged_into:
        raise Conflict("One of these records is already merged into another.")
    for born, booked in ((staying, leaving), (leaving, staying)):
        days = Booking.with_sealed.filter(offender=booked).values_list("booked_on", flat=True)
        if booked_before_birth(days, born.birth_date, born.birth_year):
            raise Invalid("One of these was booked before the other was born. Correct that first.")


@operation(Right.EDIT_OFFENDERS)
def merge_pair(act: Act, *, duplicate: UUID) -> UUID:
    """Whichever records now hold the two sides' bookings."""
    pair = act.find(Duplicate, duplicate)
    first, second = (side.holder_id for side in (pair.first, pair.second))
    if first == second:
        raise Conflict("These records are merged already.")
    return merge(act, offender=second, into=first)


@operation(Right.EDIT_OFFENDERS)
def undo_merge(act: Act, *, offender: UUID) -> UUID:
    """It leaves with whichever records had been merged into it."""
    if not (holder := act.find(Offender, offender).merged_into):
        raise Conflict("This record is not merged into another.")
    returning = [Entry(id, OffenderMerged(into=offender)) for id in _came_with(act, offender)]
    act.append_all([Entry(offender, MergeUndone()), *returning])
    for person in (offender, holder):
        offender_details.reread(act, person)
    return offender


def _came_with(act: Act, offender: UUID) -> list[UUID]:
    """The records that were merged into this one before it was merged into another."""
    ids = [record.id for record in act.find(Offender, offender).all_records()]
    changes = changes_to(act.department.id, ids)
    return [id for id in ids if offender in _holders(changes[id])]


def _holders(changes: Iterable[Change]) -> list[UUID]:
    """The record that this one was merged into, then the one that that was merged into, and on."""
    holders: list[UUID] = []
    for change in changes:
        if isinstance(change.event, MergeUndone):
            holders = []
        elif isinstance(change.event, OffenderMerged):
            into = change.event.into
            holders = [*takewhile(into.__ne__, holders), into]
    return holders


@operation(Right.EDIT_OFFENDERS)
def dismiss(act: Act, *, duplicate: UUID) -> UUID:
    if act.find(Duplicate, duplicate).dismissed:
        raise Conflict("This pair was already judged to be different people.")
    return act.append(duplicate, DuplicateDismissed())


def find_duplicates(
    act: Act,
    *,
    offenders: Iterable[UUID] = (),
    photos: Iterable[UUID] = (),
    known: Iterable[Pair] = (),
) -> None:
    """List the `known` pairs for review, and whoever these new or corrected records may duplicate.

    A pair is listed once, whatever was then decided.
    """
    department = act.department.id
    found = {
        uuid5(department, f"pair {min(first, second)} {max(first, second)}"): (
            DuplicateSuspected(first=first, second=second, why=why)
        )
        for first, second, why in (*likely_pairs(offenders, photos), *known)
    }
    listed = store.versions_of(department, found) if found else {}
    if new := [Entry(id, pair) for id, pair in found.items() if id not in listed]:
        act.append_all(new)
