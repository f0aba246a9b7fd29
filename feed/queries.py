"""How a department's feed stands."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import Q, QuerySet

from accounts.acts import Act
from accounts.models import Access, Department
from accounts.operations import log_access
from accounts.roles import Right
from feed.models import Feed
from feed.waiting_room import WaitingPhoto, WaitingRoom
from mugshots.importing.staging import Folder
from mugshots.models import Import
from mugshots.operations.imports.jobs import KEPT_FOR
from mugshots.operations.imports.previews import why_stopped
from mugshots.report_privacy import PrivacyFilter

MOST_LISTED = 50
WITHHELD = "(withheld under an order)"


@dataclass(frozen=True)
class Status:
    """It holds no personal data."""

    department: Department
    feed: Feed
    late: bool
    # Files that wait for an administrator.
    held: int

    @property
    def summary(self) -> str:
        if not self.feed.last_arrival:
            return "No file has arrived yet."
        moment = self.feed.last_arrival.astimezone(self.department.zone)
        return f"The last file arrived on {self.department.customs.moment(moment)}."

    @property
    def warnings(self) -> list[str]:
        files = (
            "A file from the feed waits"
            if self.held == 1
            else f"{self.held:,} files from the feed wait"
        )
        said = (
            self.late and f"The feed of bookings is late. {self.summary}",
            self.held and f"{files} for an administrator.",
            self.feed.on and self.feed.trouble and f"The feed has a fault. {self.feed.trouble}",
        )
        return [each for each in said if isinstance(each, str) and each]


@dataclass(frozen=True)
class HeldFile:
    job: Import
    name: str
    problem: str


@dataclass(frozen=True)
class Details:
    held_files: list[HeldFile]
    # Of the time for which reports are kept, newest first.
    with_rejections: list[Import]
    latest: list[Import]
    photos_waiting: int
    # The longest waiting of them.
    photos: list[WaitingPhoto]


def feed_of(department: Department) -> Feed:
    return Feed.objects.filter(id=Feed.id_for(department.id)).first() or Feed()


def imports(department: Department | UUID) -> QuerySet[Import]:
    return Import.objects.filter(department=department, written_at__isnull=False)


def unfinished(department: UUID) -> QuerySet[Import]:
    return imports(department).filter(state__in=[*Import.WAITING, Import.State.RUNNING])


def held(department: Department) -> QuerySet[Import]:
    return imports(department).filter(state=Import.State.STOPPED).order_by("position")


def status(department: Department, at: datetime) -> Status:
    feed = feed_of(department)
    waiting = held(department).count() if feed.pk else 0
    return Status(department, feed, bool(feed.due_at and at > feed.due_at), waiting)


def statuses(at: datetime) -> list[Status]:
    """Of every feed that is on."""
    feeds = Feed.objects.filter(on=True).select_related("department")
    return [status(feed.department, at) for feed in feeds]


def details(act: Act) -> Details:
    act.require(Right.EDIT_OFFENDERS)
    department, screen = act.department, PrivacyFilter(act.department.id)

    def shown(name: str) -> str:
        return WITHHELD if screen.hides_file(name) else name

    files = [
        HeldFile(job, shown(Folder.of(department.id, job.id).note("name")), why_stopped(job))
        for job in held(department)[:MOST_LISTED]
    ]
    photos = sorted(WaitingRoom(department.id).photos(), key=lambda p: (p.arrived_at, p.name))
    if files or photos:
        log_access(act, what=Access.What.SEARCHED, note="The feed's waiting files")
    newest_first = imports(department).order_by("-position")
    rejections = Q(counts__rejected__gt=0) | Q(counts__photos_rejected__gt=0)
    return Details(
        files,
        list(newest_first.filter(rejections, created_at__gt=act.at - KEPT_FOR)[:MOST_LISTED]),
        list(newest_first.exclude(state=Import.State.STOPPED)[:10]),
        len(photos),
        [each.model_copy(update={"name": shown(each.name)}) for each in photos[:MOST_LISTED]],
    )
