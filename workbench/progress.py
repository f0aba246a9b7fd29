"""How much of the gallery is coded, and each coder's pace and agreement."""

from dataclasses import asdict, dataclass

from accounts.acts import Act
from accounts.roles import Right
from mugshots.models import Rater
from mugshots.queries import current_catalogue
from retrieval import searches
from workbench.queue import Backlog, Queue

# With fewer, a coder could work out what the other coder said about one photo.
FEWEST_PAIRS = 5


@dataclass(frozen=True)
class GalleryProgress(Backlog):
    # Those with a photo that a search may show, and those of them whom it can rank.
    people: int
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
class Progress:
    gallery: GalleryProgress
    coders: list[CoderProgress]


def report(act: Act) -> Progress:
    """A coder is shown their own line alone."""
    backlog = Queue(act.department, quick=False).backlog
    reach = searches.coverage(searches.Description(current_catalogue(act.department.id), act.today))
    raters = Rater.objects.filter(department=act.department, photos_coded__gt=0).order_by("name")
    if not act.can(Right.REVIEW_CODINGS):
        raters = raters.filter(user=act.user)
    gallery = GalleryProgress(
        **asdict(backlog), people=reach.people, searchable_people=reach.remaining
    )
    return Progress(gallery, [_line(rater) for rater in raters])


def _line(rater: Rater) -> CoderProgress:
    known, timed = rater.photos_compared >= FEWEST_PAIRS, rater.timed_features
    return CoderProgress(
        name=rater.name,
        codings=rater.photos_coded,
        seconds_a_feature=rater.milliseconds / 1000 / timed if timed else None,
        photos_compared=rater.photos_compared,
        same=rater.same / rater.features_compared if known else None,
        within_one=rater.within_one / rater.features_compared if known else None,
    )
