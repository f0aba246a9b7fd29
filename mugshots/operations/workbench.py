"""Handing out coding tasks, one coder to a photo, and taking them back."""

from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.postgres import sole_holder
from ledger.refusals import Conflict, Invalid
from mugshots import queries
from mugshots.models import Claim, Photo
from mugshots.operations import codings
from mugshots.operations.codings import Values
from mugshots.workbench.queue import Queue

# The one in hand, and the one that the browser loads meanwhile.
IN_HAND = 2
UNTOUCHED_FOR = timedelta(minutes=30)
DRAFT_FOR = timedelta(days=7)


def take_tasks(act: Act, *, quick: bool) -> list[Claim]:
    """The coder's unfinished tasks, topped up from the queue."""
    act.require(Right.CODE)
    assert act.user
    queue = Queue(act.department, quick)
    # Not the department's own lock, for which witnesses wait.
    with sole_holder(f"workbench {act.department.id}", wait=True):
        claims = Claim.objects.filter(user__department=act.department)
        other_pass = Q(user=act.user, passed=False, draft={}) & ~Q(quick=quick)
        claims.filter(
            Q(expires_at__lt=act.at) | Q(photo__coverage__codable=False) | other_pass
        ).delete()
        held = list(_held(act).order_by("id"))
        _held(act).filter(draft={}).update(expires_at=act.at + UNTOUCHED_FOR)
        while len(held) < IN_HAND and (found := queue.next_for(act.user)):
            terms = {"quick": quick, "expires_at": act.at + UNTOUCHED_FOR}
            held.append(
                Claim.objects.create(photo_id=found[0], features=found[1], user=act.user, **terms)
            )
    for claim in held:
        claim.features = [key for key in claim.features if key in queue.catalogue.in_use]
    return held


def save_draft(act: Act, *, photo: UUID, values: Values, seconds: float = 0) -> None:
    act.require(Right.CODE)
    act.find(Photo, photo)
    queries.check_values(queries.current_catalogue(act.department.id), values)
    changes = {"draft": values, "seconds": seconds, "expires_at": act.at + DRAFT_FOR}
    if not _held(act).filter(photo=photo).update(**changes):
        raise _lost()


@operation(Right.CODE)
def finish(act: Act, *, photo: UUID, values: Values, seconds: float = 0) -> UUID:
    """Features added to a first pass extend the coder's own coding of it."""
    own = act.find(Photo, photo).codings.filter(rater__user=act.user, withdrawn=False).first()
    claim = _held(act).filter(photo=photo).first()
    if claim is None and own and values and values.items() <= own.values.items():
        return own.id
    # A task that lapsed is still good, unless someone else has it now.
    if claim is None and Claim.objects.filter(photo=photo, passed=False).exists():
        raise _lost()
    in_use = queries.current_catalogue(act.department.id).in_use
    if claim and any(key not in values for key in claim.features if key in in_use):
        raise Invalid("Give every feature a value, or mark it as not visible.", field="values")
    _held(act).filter(photo=photo).delete()
    if own:
        return codings.correct_coding(act, coding=own.id, values=values, seconds=seconds)
    return codings.record_coding(act, photo=photo, values=values, seconds=seconds)


def pass_over(act: Act, *, photo: UUID) -> None:
    act.require(Right.CODE)
    act.find(Photo, photo)
    _held(act).filter(photo=photo).update(passed=True, draft={}, expires_at=act.at + DRAFT_FOR)


def _held(act: Act) -> QuerySet[Claim]:
    return Claim.objects.filter(user=act.user, passed=False)


def _lost() -> Conflict:
    return Conflict("This photo is no longer yours to code. It was finished, or left too long.")
