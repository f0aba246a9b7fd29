"""Handing out coding tasks, one coder to a photo, and taking them back."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.acts import Act, operation
from accounts.roles import Right
from ledger.postgres import advisory_lock
from ledger.refusals import Conflict, Invalid
from mugshots import queries
from mugshots.models import Catalogue, Claim, Coding, Photo
from mugshots.operations import codings
from mugshots.operations.codings import Values
from workbench.queue import Queue

# The one in hand, and the one that the browser loads meanwhile.
IN_HAND = 2
UNTOUCHED_FOR = timedelta(minutes=30)
DRAFT_FOR = timedelta(days=7)


def take_tasks(act: Act, *, quick: bool) -> list[Claim]:
    """The coder's unfinished tasks, topped up from the queue."""
    act.require(Right.CODE)
    assert act.user
    queue = Queue(act.department, quick)
    with _handing_out(act):
        claims = Claim.objects.filter(user__department=act.department)
        other_pass = Q(user=act.user, passed=False, draft={}) & ~Q(quick=quick)
        all_retired = ~Q(features__overlap=queue.catalogue.in_use)
        claims.filter(
            Q(expires_at__lt=act.at) | Q(photo__coverage__codable=False) | other_pass | all_retired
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


def save_draft(
    act: Act, *, photo: UUID, values: Values, seconds: float = 0, features: Sequence[str] = ()
) -> None:
    """With the task's `features`, the draft may come late or out of turn.

    It then adds to the draft that is there, and takes the task again if that has lapsed.
    """
    act.require(Right.CODE)
    row, catalogue = act.find(Photo, photo), queries.current_catalogue(act.department.id)
    values = _unretired(catalogue, values)
    with _handing_out(act):
        claim = _held(act).filter(photo=photo).first()
        if claim is None and features:
            own = _own_coding(act, row)
            left = [key for key in features if not (own and key in own.values)]
            if not values.keys() & left:
                return
            claim = _take_again(act, row, [key for key in catalogue.in_use if key in left])
        if claim is None:
            raise _lost()
        _held(act).filter(photo=photo).update(
            draft={**claim.draft, **values} if features else values,
            seconds=seconds,
            expires_at=act.at + DRAFT_FOR,
        )


def _take_again(act: Act, photo: Photo, features: list[str]) -> Claim | None:
    assert act.user
    claims = Claim.objects.filter(photo=photo)
    claims.filter(expires_at__lt=act.at).delete()
    if claims.filter(Q(passed=False) | Q(user=act.user)).exists():
        return None
    return Claim.objects.create(
        photo=photo, user=act.user, features=features, quick=False, expires_at=act.at + DRAFT_FOR
    )


@operation(Right.CODE)
def finish(
    act: Act, *, photo: UUID, values: Values, seconds: float = 0, catalogue: int | None = None
) -> UUID:
    """Features added to a first pass extend the coder's own coding of it.

    `catalogue` is the version that worded the task. Features retired since are left out.
    """
    own = _own_coding(act, act.find(Photo, photo))
    current = queries.current_catalogue(act.department.id)
    versions = Catalogue.objects.filter(department=act.department)
    seen = (
        current
        if catalogue in (None, current.number)
        else versions.filter(number=catalogue).first()
    )
    if seen is None:
        raise Invalid("The catalogue has no such version.", field="catalogue")
    claim, kept = _held(act).filter(photo=photo).first(), _unretired(current, values)
    if values and not kept:
        raise Conflict("Every feature that this photo was coded on has been retired meanwhile.")
    if claim is None and own and kept and kept.items() <= own.values.items():
        return own.id
    # A task that lapsed is still good, unless someone else has it now.
    if claim is None and Claim.objects.filter(photo=photo, passed=False).exists():
        raise _lost()
    asked = {*current.in_use} & {*seen.in_use}
    if claim and any(key not in kept for key in claim.features if key in asked):
        raise Invalid("Give every feature a value, or mark it as not visible.", field="values")
    _held(act).filter(photo=photo).delete()
    if own:
        return codings.correct_coding(act, coding=own.id, values=kept, seconds=seconds, seen=seen)
    return codings.record_coding(act, photo=photo, values=kept, seconds=seconds, seen=seen)


def pass_over(act: Act, *, photo: UUID) -> None:
    act.require(Right.CODE)
    act.find(Photo, photo)
    _held(act).filter(photo=photo).update(passed=True, draft={}, expires_at=act.at + DRAFT_FOR)


def _handing_out(act: Act) -> AbstractContextManager[object]:
    """Not the department's own lock, for which witnesses wait."""
    return advisory_lock(f"workbench {act.department.id}", wait=True)


def _unretired(catalogue: Catalogue, values: Values) -> Values:
    """Checked. A feature retired while the coder was at work costs only its own value."""
    retired = {*catalogue.keys} - {*catalogue.in_use}
    kept = {key: value for key, value in values.items() if key not in retired}
    queries.check_values(catalogue, kept)
    return kept


def _own_coding(act: Act, photo: Photo) -> Coding | None:
    return photo.codings.filter(rater__user=act.user, withdrawn=False).first()


def _held(act: Act) -> QuerySet[Claim]:
    return Claim.objects.filter(user=act.user, passed=False)


def _lost() -> Conflict:
    return Conflict("This photo is no longer yours to code. It was finished, or left too long.")
