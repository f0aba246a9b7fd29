"""One round of a department's feed. It may be repeated, or killed, at any point."""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.core.mail import send_mail

from accounts.actors import FeedAct
from accounts.acts import Act
from accounts.models import Department
from accounts.queries import administrators
from feed import queries
from feed.events import AdministratorsWarned
from feed.models import Feed
from feed.operations import photos, rosters
from feed.operations.collecting import Collection
from feed.waiting_room import WaitingRoom
from ledger.postgres import advisory_lock
from ledger.refusals import Refusal
from mugshots.models import Import

# For how many quiet periods a photo gives way to a roster that is still being copied.
PHOTOS_GIVE_WAY = 6
log = logging.getLogger(__name__)


def look(department: Department, *, at: datetime) -> None:
    """A feed that is off takes no more files, but sees through those that it has."""
    with advisory_lock(f"feed {department.id}", wait=False) as alone:
        feed = queries.feed_of(department)
        if not (alone and feed.pk) or department.awaiting_journal:
            return
        act = FeedAct(department, None, at)
        WaitingRoom(department.id).drop_scratch()
        collection = Collection(act)
        troubles = [_attempt(collection.carry_out) if feed.on else "", collection.trouble]
        troubles.append(_attempt(partial(_import, act, collection)))
        trouble = " ".join(filter(None, troubles))
        Feed.objects.filter(id=feed.id).update(looked_at=at, trouble=trouble)
        _warn(act)


def _import(act: Act, collection: Collection) -> None:
    rosters.import_waiting(act)
    # Rows first: one may say that a photo is not whose its name suggests.
    if not queries.imports(act.department).filter(state=Import.State.RUNNING).exists():
        delay = collection.quiet * PHOTOS_GIVE_WAY * collection.rows_are_coming
        photos.place(act, arrived_before=act.at - delay)


def _attempt(step: Callable[[], None]) -> str:
    """What went wrong, without the error's text, which may quote a name."""
    try:
        step()
    except Refusal as refusal:
        return str(refusal)
    except OSError as error:
        return f"A folder cannot be used: {error.strerror}."
    except Exception as error:
        log.error("The feed stopped: %s", type(error).__name__)
        return f"An unexpected error stopped it ({type(error).__name__})."
    return ""


def _warn(act: Act) -> None:
    """Once each time that it falls late, and once for each file that it holds."""
    status = queries.status(act.department, act.at)
    newest = queries.held(act.department).values_list("created_at", flat=True).last()
    causes = filter(None, [status.feed.due_at if status.late else None, newest])
    if not any(not status.feed.warned_at or at > status.feed.warned_at for at in causes):
        return
    if not (addresses := [user.email for user in administrators(act.department) if user.email]):
        return
    subject = "is late" if status.late else "needs an administrator"
    text = "\n".join([*status.warnings, "", "See Records > Feed in Mugbook."])
    try:
        send_mail(f"Mugbook: the feed of {act.department.slug} {subject}", text, None, addresses)
    except OSError:
        log.exception("Administrators could not be emailed")
    else:
        act.append(Feed.activity_of(act.department.id), AdministratorsWarned())
