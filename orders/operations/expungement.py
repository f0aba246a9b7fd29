"""Destroying a person's records, or one booking, everywhere."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from uuid import UUID

from django.db import transaction

from accounts.acts import Act, operation, slow_operation
from accounts.roles import Right
from ledger import store
from ledger.refusals import Conflict, Invalid
from mugshots import journal, storage
from mugshots.core import keys
from mugshots.events.orders import CaseNote, ExpungementHeld, RecordsExpunged
from mugshots.history.versions import own_numbers
from mugshots.models import Offender
from mugshots.operations.journal_entries import enter_in_journal
from mugshots.operations.offender_details import settle
from mugshots.report_privacy import name_keys
from orders.cases import holds_on, mentions_of
from orders.erasure import booking_text, case_copies, embeddings, import_files
from orders.erasure.reasons import black_out_notes
from orders.operations.sealing import checked_scope, seal
from orders.scope import OrderScope, scope_of


class LegalHold(Conflict):
    code = "legal_hold"


@dataclass(frozen=True)
class ExpungementPreview:
    scope: OrderScope
    destroyed: dict[str, int]
    holds: tuple[CaseNote, ...]
    mentions: tuple[CaseNote, ...]


def preview(act: Act, *, subject: UUID) -> ExpungementPreview:
    act.require(Right.SEAL)
    scope = scope_of(act, subject)
    return ExpungementPreview(scope, _counts(scope), holds_on(scope), mentions_of(scope))


@slow_operation(Right.SEAL)
def expunge(act: Act, *, subject: UUID, reference: str, despite_hold: str = "") -> UUID:
    """`despite_hold` is the reason for going ahead although an open case showed a photo."""
    # Reading every case's text is too slow to do under the lock.
    return _expunge(
        act, subject, reference, despite_hold.strip(), mentions_of(scope_of(act, subject))
    )


@operation(Right.SEAL)
def hold(act: Act, *, subject: UUID, reference: str, reason: str) -> UUID:
    """Seal the records while a case is open. `holds.carry_out_due` expunges them afterwards."""
    scope = checked_scope(act, subject, reference, reason)
    if not reason.strip():
        raise Invalid("Say why the records must be kept for now.", field="reason")
    if not (holds := holds_on(scope)):
        raise Conflict("No open case showed these photos, so there is nothing to hold them for.")
    order = act.create(
        ExpungementHeld(
            reference=reference,
            subject=subject,
            bookings=scope.booking_ids,
            holds=holds,
            reason=reason,
        )
    )
    enter_in_journal(act, order)
    if not all(booking.sealed for booking in scope.bookings):
        seal(act, subject=subject, reference=reference)
    return order


@operation(Right.SEAL)
def _expunge(
    act: Act, subject: UUID, reference: str, reason: str, mentions: tuple[CaseNote, ...]
) -> UUID:
    scope = checked_scope(act, subject, reference, reason)
    if (holds := holds_on(scope)) and not reason:
        raise LegalHold(
            f"A photo was shown in an open case ({', '.join(each.label for each in holds)}). "
            "Put the expungement on legal hold, or give a reason for going ahead.",
            field="reason",
        )
    return destroy(act, scope, reference, reason, mentions, ordered_at=act.at)


def destroy(
    act: Act,
    scope: OrderScope,
    reference: str,
    reason: str,
    mentions: tuple[CaseNote, ...],
    *,
    ordered_at: datetime,
) -> UUID:
    """Under the lock, with the decision made. An arrest after `ordered_at` is not barred."""
    journal.require_intact(scope.department)
    entry, files, streams = _entry(scope, reference, ordered_at), scope.files, scope.streams
    order = act.create(
        RecordsExpunged(
            reference=reference,
            subject=scope.subject,
            bookings=scope.booking_ids,
            offenders=tuple(offender.id for offender in scope.offenders),
            photos=tuple(scope.photo_ids),
            destroyed=_counts(scope),
            holds=holds_on(scope),
            reason=reason,
            mentions=mentions,
        )
    )
    if scope.person:
        settle(act, scope.holder.id, leaving=scope.booking_ids, order=reference)
    positions = case_copies.ratings_to_erase(scope)
    embeddings.erase(scope)
    import_files.erase(act, scope)
    case_copies.erase(act, scope, reference)
    store.erase(act.stamp, streams, order=reference, also=positions)
    black_out_notes(act, scope.matcher, reference)
    booking_text.erase(act, scope, reference)
    # Before the commit: after a crash the order can be carried out again, whereas files left
    # behind by a committed one could never be found.
    journal.add(scope.department, [entry])
    import_files.erase_from_feed(act, scope)
    storage.destroy(scope.department, files)
    transaction.on_commit(partial(storage.sweep_if_due, scope.department), robust=True)
    return order


def _counts(scope: OrderScope) -> dict[str, int]:
    counts = {
        "offender records": len(scope.offenders),
        "bookings": len(scope.bookings),
        "photos": len(scope.photos),
        "image files": len(scope.files),
        "codings": len(scope.codings),
    }
    for part in (embeddings, import_files, case_copies):
        counts |= {name: count for name, count in part.count(scope).items() if count}
    return counts


def _entry(scope: OrderScope, reference: str, at: datetime) -> journal.JournalEntry:
    people = scope.offenders if scope.names_the_person else []
    known = scope.identity
    barred: dict[journal.Kind, Iterable[str]] = {
        "booking": own_numbers(scope.department, scope.booking_ids),
        "person": _own_person_ids(scope) if people else (),
        "name": name_keys(known.names - scope.staying_names),
        "file": scope.files,
    }
    hashes = (journal.keyed(scope.department, k, text) for k in barred for text in barred[k])
    return journal.JournalEntry(
        department=scope.department,
        reference=reference,
        at=at,
        records=(*(offender.id for offender in people), *scope.booking_ids, *scope.photo_ids),
        hashes=tuple(sorted(hashes)),
    )


def _own_person_ids(scope: OrderScope) -> set[str]:
    """Past ones too, but not one that was a slip and is rightly someone else's."""
    ever = set(map(keys.identifier, scope.identity.person_ids))
    others = Offender.with_sealed.filter(department=scope.department, id_key__in=ever)
    theirs = others.exclude(id__in=[one.id for one in scope.person])
    return ever - set(theirs.values_list("id_key", flat=True))
