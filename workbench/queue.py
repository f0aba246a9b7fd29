"""Which photo a coder gets next, and on which features."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.lookups import Exact
from django.utils.functional import cached_property

from accounts.models import Department, User
from mugshots import queries
from mugshots.models import Claim, Coding, Coverage, DepthTally, Rater
from mugshots.predictions.queries import due_a_second_look, most_instructive
from retrieval.queries import selected_features
from witnesses.queries.appearance import salient_features


@dataclass(frozen=True)
class Backlog:
    """Counts of the photos that can be coded."""

    photos: int
    uncoded: int
    first_pass_only: int
    seconds_due: int

    @property
    def coded(self) -> int:
        return self.photos - self.uncoded


@dataclass
class Queue:
    """Uncoded photos and second codings, newest booking first; then features still missing."""

    department: Department
    quick: bool

    def __post_init__(self) -> None:
        self.catalogue = queries.current_catalogue(self.department.id)

    @cached_property
    def wanted(self) -> list[str]:
        """In catalogue order, so that the eye moves over the face the same way each time."""
        if not self.quick:
            return self.catalogue.in_use
        # Lineups need the salient ones, and witnesses are asked the selected ones first.
        first = {*salient_features(self.catalogue), *selected_features(self.department)}
        return [key for key in self.catalogue.in_use if key in first]

    @property
    def backlog(self) -> Backlog:
        drawn = sum(tally.drawn for tally in self._coded_once)
        return Backlog(
            photos=sum(tally.photos for tally in self._tallies),
            uncoded=sum(tally.photos for tally in self._uncoded),
            first_pass_only=sum(tally.photos for tally in self._incomplete),
            seconds_due=drawn + self._doubted.exclude(self._drawn).count(),
        )

    def next_for(self, user: User) -> tuple[UUID, list[str]] | None:
        free = ~Exists(
            Claim.objects.filter(Q(passed=False) | Q(user=user), photo=OuterRef("photo"))
        )
        own = Coding.objects.filter(photo=OuterRef("photo"), rater__user=user, withdrawn=False)
        new = self._first_uncoded(self._photos(self._uncoded).filter(free))
        second = self._next_second(Q(free, ~Exists(own)))
        # Older second codings get every other turn, so that neither kind of work starves.
        if second and (new is None or second.day >= new.day or _codings_by(user) % 2):
            return second.photo_id, self._at(second.depth, "1")
        row = new or _newest(self._photos(self._incomplete).filter(free))
        return (row.photo_id, self._at(row.depth, "0")) if row else None

    def _first_uncoded(self, free: QuerySet[Coverage]) -> Coverage | None:
        first = list(most_instructive(self.department))
        found = free.in_bulk(first)
        return next((found[id] for id in first if id in found), None) or _newest(free)

    def _next_second(self, allowed: Q) -> Coverage | None:
        drawn = self._photos([tally for tally in self._coded_once if tally.drawn])
        found = (
            _newest(rows.filter(allowed)) for rows in (drawn.filter(self._drawn), self._doubted)
        )
        return max(filter(None, found), key=attrgetter("day", "key"), default=None)

    @cached_property
    def _tallies(self) -> list[DepthTally]:
        return list(DepthTally.objects.filter(department=self.department))

    @cached_property
    def _uncoded(self) -> list[DepthTally]:
        return [tally for tally in self._tallies if not tally.depth]

    @cached_property
    def _incomplete(self) -> list[DepthTally]:
        return [tally for tally in self._tallies if tally.depth and self._at(tally.depth, "0")]

    @cached_property
    def _coded_once(self) -> list[DepthTally]:
        return [t for t in self._tallies if "2" not in t.depth and self._at(t.depth, "1")]

    @property
    def _drawn(self) -> Q:
        every = self.department.second_coding_every
        return Q(Exact(F("lot") % every, 0)) if every else Q(photo__in=[])

    @cached_property
    def _doubted(self) -> QuerySet[Coverage]:
        doubted = list(due_a_second_look(self.department))
        return self._photos(self._coded_once).filter(photo__in=doubted)

    def _photos(self, tallies: Iterable[DepthTally]) -> QuerySet[Coverage]:
        depths = [tally.depth for tally in tallies]
        return Coverage.objects.filter(department=self.department, codable=True, depth__in=depths)

    def _at(self, depth: str, count: str) -> list[str]:
        """The wanted features that have been coded that many times."""
        padded = depth.ljust(len(self.catalogue.keys), "0")
        return [key for key in self.wanted if padded[self.catalogue.slots[key]] == count]


def _codings_by(user: User) -> int:
    return sum(Rater.objects.filter(user=user).values_list("photos_coded", flat=True))


def _newest(rows: QuerySet[Coverage]) -> Coverage | None:
    return rows.order_by("-day", "-key").first()
