"""Bringing the database and the journal of orders back into step, after a restore or a loss."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger import store
from ledger.files import write_durably
from ledger.refusals import Conflict
from ledger.store import Entry
from mugshots import journal
from mugshots.events.orders import ExpungementHeld, JournalRepaired, RecordsSealed, RecordsUnsealed
from mugshots.events.photos import PhotoWithdrawn
from mugshots.events.records import MergeUndone
from mugshots.models import Booking, Offender, Order, Photo
from mugshots.operations.journal_entries import journal_entry
from orders.cases import holds_on, mentions_of
from orders.operations.expungement import destroy
from orders.operations.sealing import record_order
from orders.scope import OrderScope, scope_of
from witnesses.operations.redactions import redact_again

REASON = "Carried out again after a restore. Any legal hold was decided the first time."
MISFILED = "It belongs to a booking that was sealed after the backup."


@transaction.atomic
def reapply(act: Act, journal_folder: Path) -> Counter[journal.Action]:
    """Take that journal's entries into ours, and carry them out. Counts those that bit."""
    act.require(Right.SEAL)
    store.lock(act.department.id)
    journal.take_in(act.department.id, journal_folder)
    entries, done = journal.read(act.department.id), Counter[journal.Action]()
    for entry in entries:
        if entry.redaction:
            redact_again(act, entry)
        elif entry.action == "expunged":
            done[entry.action] += _expunge_again(act, entry)
    later = _since_the_backup(act, [entry for entry in entries if entry.order])
    for entry in later:
        done[entry.action] += _order_again(act, entry)
    _withdraw_misfiled(act, later)
    return +done


@operation(Right.MANAGE_DEPARTMENT)
def repair(act: Act) -> UUID:
    """For when no intact copy exists. It keeps the sound lines, and enters the lost orders anew."""
    department, sound = act.department.id, list[journal.JournalEntry]()
    path = journal.path_of(department)
    text = journal.text_of(department)
    with suppress(journal.Damaged):
        for entry in journal.entries_in(text):
            sound.append(entry)
    lost = journal.lost_orders(department, sound, journal.newest_order(department))
    if not lost and len(sound) == len(text.splitlines()):
        raise Conflict("The journal is intact.")
    gone = sum(order.kind == Order.Kind.EXPUNGED for order in lost)
    act.append(department, JournalRepaired(orders=len(lost), expungements=gone))
    write_durably(path.with_suffix(f".damaged-{act.at:%Y%m%dT%H%M%S}"), [text])
    journal.write(department, sound, map(_entered_anew, lost))
    return department


def _entered_anew(order: Order) -> journal.JournalEntry:
    """An expungement's numbers and files went with the records, so only their ids are left."""
    if order.kind != Order.Kind.EXPUNGED:
        return journal_entry(order)
    whole = order.details["offenders"] if order.subject not in order.bookings else []
    return journal.JournalEntry(
        department=order.department_id,
        reference=order.reference,
        at=order.created_at,
        records=(*whole, *order.bookings, *order.details["photos"]),
        hashes=(),
    )


def _since_the_backup(
    act: Act, entries: Sequence[journal.JournalEntry]
) -> Sequence[journal.JournalEntry]:
    """An earlier one that the ledger lacks was never committed, and must not undo its sequel."""
    known = store.versions_of(act.department.id, [e.order for e in entries if e.order])
    last = max((place for place, e in enumerate(entries) if e.order in known), default=-1)
    return entries[last + 1 :]


def _order_again(act: Act, entry: journal.JournalEntry) -> bool:
    """Under its first id, by which a later restore knows that it is done."""
    present = Booking.with_sealed.filter(department=act.department, id__in=entry.records)
    bookings = tuple(present.order_by("position").values_list("id", flat=True))
    if not bookings:
        return False
    terms: dict[str, Any] = entry.model_dump(include={"reference", "subject"})
    terms["bookings"] = bookings
    if entry.action == "held":
        holds = tuple(note for id in bookings for note in holds_on(scope_of(act, id)))
        held = ExpungementHeld(**terms, holds=tuple(dict.fromkeys(holds)), reason=REASON)
        act.create(held, entry.order)
    elif entry.action == "sealed":
        record_order(act, RecordsSealed(**terms), entry.order)
    else:
        record_order(act, RecordsUnsealed(**terms), entry.order)
    return True


def _withdraw_misfiled(act: Act, entries: Sequence[journal.JournalEntry]) -> None:
    """The backup may be from before a photo was moved to the booking that was then sealed."""
    last = {id: entry.action for entry in entries for id in entry.records}
    sealed = [id for id, action in last.items() if action != "unsealed"]
    photos = Photo.objects.filter(department=act.department, id__in=sealed, withdrawn=False)
    act.append_all([Entry(photo.id, PhotoWithdrawn(reason=MISFILED)) for photo in photos])


def _expunge_again(act: Act, entry: journal.JournalEntry) -> bool:
    # A merge that was undone after the backup must not take the other person along.
    people = Offender.with_sealed.filter(department=act.department, merged_into__isnull=False)
    straddling = people.filter(Q(id__in=entry.records) ^ Q(merged_into__in=entry.records))
    act.append_all([Entry(id, MergeUndone()) for id in straddling.values_list("id", flat=True)])
    found = False
    for subject in entry.records:
        if scope := _scope(act, subject):
            destroy(act, scope, entry.reference, REASON, mentions_of(scope), ordered_at=entry.at)
            found = True
    return found


def _scope(act: Act, subject: UUID) -> OrderScope | None:
    own = {"department": act.department, "id": subject}
    if any(model._base_manager.filter(**own).exists() for model in (Offender, Booking)):
        return scope_of(act, subject)
    # The backup may be from before the photo was moved to the booking that was expunged.
    photo = Photo.with_sealed.filter(**own).first()
    return OrderScope(act.department.id, subject, [], [], [], [photo]) if photo else None
