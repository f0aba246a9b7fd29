"""How much of the gallery is coded, and each coder's pace and agreement."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby, permutations
from operator import itemgetter
from uuid import UUID

from django.core.cache import cache
from django.db.models import Count, Sum

from accounts.acts import Act
from accounts.models import Department
from accounts.roles import Right
from mugshots.models import Coding, Coverage, Offender, Rater
from mugshots.workbench import hooks
from mugshots.workbench.queue import Queue

COUNTED_LIVE = 10_000
KEPT_SECONDS = 900
RECENT_PAIRS = 2000
# With fewer, a coder could work out what the other coder said about one photo.
FEWEST_PAIRS = 5


@dataclass(frozen=True)
class GalleryProgress:
    photos: int
    uncoded: int
    first_pass_only: int
    seconds_due: int
    people: int
    # Those with a coded photo that a search may show.
    searchable_people: int


@dataclass(frozen=True)
class CoderProgress:
    name: str
    codings: int
    # At the workbench, pauses left out.
    seconds_a_feature: float | None
    # With other coders of the same photos, over the features that both could see.
    photos_compared: int
    same: float | None
    within_one: float | None


@dataclass(frozen=True)
class Tally:
    counted_at: datetime
    gallery: GalleryProgress
    coders: dict[UUID, CoderProgress]


def gallery_progress(department: Department) -> GalleryProgress:
    queue = Queue(department, quick=False)
    coded = hooks.SEARCHABLE[0](department).filter(coverage__depth__gt="")
    return GalleryProgress(
        photos=queue.photos.count(),
        uncoded=queue.uncoded.count(),
        first_pass_only=queue.incomplete.count(),
        seconds_due=queue.seconds.count(),
        people=Offender.objects.filter(department=department, merged_into=None).count(),
        searchable_people=coded.values("booking__offender").distinct().count(),
    )


def report(act: Act) -> Tally:
    """A coder is shown their own line alone."""
    tally: Tally = cache.get(f"progress:{act.department.id}") or recount(act.department, at=act.at)
    if act.can(Right.REVIEW_CODINGS):
        return tally
    own = {user: line for user, line in tally.coders.items() if act.user and user == act.user.id}
    return replace(tally, coders=own)


def recount(department: Department, *, at: datetime) -> Tally:
    """Counting a large gallery takes seconds, so its tally is kept and a job renews it."""
    tally = Tally(at, gallery_progress(department), _coders(department))
    if tally.gallery.people > COUNTED_LIVE:
        cache.set(f"progress:{department.id}", tally, KEPT_SECONDS)
    return tally


def _coders(department: Department) -> dict[UUID, CoderProgress]:
    """By user, or by rater for one who is no user."""
    raters = Rater.objects.filter(department=department).order_by("name")
    live = Coding.objects.filter(rater__in=raters, withdrawn=False).values("rater")
    totals = live.annotate(n=Count("id"), time=Sum("seconds"), timed=Sum("timed_features"))
    by_rater = {row["rater"]: row for row in totals}
    agreement, lines = _agreement(department), {}
    for rater in raters:
        if total := by_rater.get(rater.id):
            tally = agreement[rater.id]
            known = tally["photos"] >= FEWEST_PAIRS
            lines[rater.user_id or rater.id] = CoderProgress(
                name=rater.name,
                codings=total["n"],
                seconds_a_feature=total["time"] / total["timed"] if total["timed"] else None,
                photos_compared=tally["photos"],
                same=tally["same"] / tally["features"] if known else None,
                within_one=tally["near"] / tally["features"] if known else None,
            )
    return lines


def _agreement(department: Department) -> dict[UUID | None, Counter[str]]:
    twice = Coverage.objects.filter(department=department, depth__contains="2")
    recent = twice.order_by("-day", "-key").values("photo")[:RECENT_PAIRS]
    codings = Coding.objects.filter(photo__in=recent, withdrawn=False).order_by("photo")
    tallies: dict[UUID | None, Counter[str]] = defaultdict(Counter)
    for _, rows in groupby(codings.values_list("photo", "rater", "packed"), itemgetter(0)):
        compared = set()
        for (_, rater, own), (_, other, theirs) in permutations(rows, 2):
            pairs = zip(own, theirs, strict=False)
            gaps = [abs(int(a) - int(b)) for a, b in pairs if a > "0" and b > "0"]
            if gaps and rater != other:
                compared.add(rater)
                near = gaps.count(0) + gaps.count(1)
                tallies[rater].update(features=len(gaps), same=gaps.count(0), near=near)
        for rater in compared:
            tallies[rater]["photos"] += 1
    return tallies
