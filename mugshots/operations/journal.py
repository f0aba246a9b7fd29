"""Carrying expungements over into a database that was restored from before them."""

from pathlib import Path
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from accounts.acts import Act
from accounts.roles import Right
from ledger import store
from ledger.store import Entry
from mugshots import journal
from mugshots.erasure import Scope, scope_of
from mugshots.events import MergeUndone
from mugshots.models import Booking, Offender, Photo
from mugshots.operations.expungement import destroy, mentions_of

REASON = "Carried out again after a restore. Any legal hold was decided the first time."


@transaction.atomic
def reapply(act: Act, journal_folder: Path) -> int:
    """Take that journal's entries into ours, and expunge again. Returns how many orders bit."""
    act.require(Right.SEAL)
    store.lock(act.department.id)
    journal.add(act.department.id, journal.read(act.department.id, journal_folder))
    return sum(_again(act, entry) for entry in journal.read(act.department.id))


def _again(act: Act, entry: journal.Entry) -> bool:
    # A merge that was undone after the backup must not take the other person along.
    people = Offender.with_sealed.filter(department=act.department, merged_into__isnull=False)
    straddling = people.filter(Q(id__in=entry.records) ^ Q(merged_into__in=entry.records))
    act.append_all([Entry(id, MergeUndone()) for id in straddling.values_list("id", flat=True)])
    found = False
    for subject in entry.records:
        if scope := _scope(act, subject):
            destroy(act, scope, entry.reference, REASON, mentions_of(scope))
            found = True
    return found


def _scope(act: Act, subject: UUID) -> Scope | None:
    own = {"department": act.department, "id": subject}
    if any(model._base_manager.filter(**own).exists() for model in (Offender, Booking)):
        return scope_of(act, subject)
    # The backup may be from before the photo was moved to the booking that was expunged.
    photo = Photo.with_sealed.filter(**own).first()
    return Scope(act.department.id, subject, [], [], [], [photo]) if photo else None
