"""Which photo a coder gets next, and on which features."""

from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from accounts.models import Department, User
from mugshots import queries
from mugshots.models import Claim, Coding, Coverage
from mugshots.workbench import hooks

# One index probe for each distinct value, of which a gallery of any size has few.
_DEPTHS = """
WITH RECURSIVE found(depth) AS (
    SELECT min(depth) FROM mugshots_coverage WHERE department_id = %(id)s
    UNION ALL
    SELECT (
        SELECT min(depth) FROM mugshots_coverage
        WHERE department_id = %(id)s AND depth > found.depth
    ) FROM found WHERE depth IS NOT NULL
)
SELECT depth FROM found WHERE depth <> ''
"""


@dataclass
class Queue:
    """Uncoded photos and second codings, newest booking first; then features still missing."""

    department: Department
    quick: bool

    def __post_init__(self) -> None:
        hooks.discover()
        self.catalogue = queries.current_catalogue(self.department.id)

    @cached_property
    def wanted(self) -> list[str]:
        """In catalogue order, so that the eye moves over the face the same way each time."""
        selected = {key for hook in hooks.SELECTED for key in hook(self.department)}
        return [key for key in self.catalogue.in_use if key in selected or not self.quick]

    @cached_property
    def photos(self) -> QuerySet[Coverage]:
        return Coverage.objects.filter(department=self.department, codable=True)

    @property
    def uncoded(self) -> QuerySet[Coverage]:
        return self.photos.filter(depth="")

    @cached_property
    def seconds(self) -> QuerySet[Coverage]:
        doubted = [id for hook in hooks.SECOND_LOOK for id in hook(self.department)]
        drawn = Q(photo__in=doubted)
        if every := self.department.second_coding_every:
            drawn |= Q(drawn=0)
        depths = [d for d in self._depths if "2" not in d and self._at(d, "1")]
        return self.photos.alias(drawn=F("lot") % (every or 1)).filter(drawn, depth__in=depths)

    @property
    def incomplete(self) -> QuerySet[Coverage]:
        return self.photos.filter(depth__in=[d for d in self._depths if self._at(d, "0")])

    def next_for(self, user: User) -> tuple[UUID, list[str]] | None:
        free = ~Exists(
            Claim.objects.filter(Q(passed=False) | Q(user=user), photo=OuterRef("photo"))
        )
        own = Coding.objects.filter(photo=OuterRef("photo"), rater__user=user, withdrawn=False)
        new = self._first_uncoded(self.uncoded.filter(free))
        second = _newest(self.seconds.filter(free, ~Exists(own)))
        # Older second codings get every other turn, so that neither kind of work starves.
        if second and (new is None or second.day >= new.day or _codings_by(user) % 2):
            return second.photo_id, self._at(second.depth, "1")
        row = new or _newest(self.incomplete.filter(free))
        return (row.photo_id, self._at(row.depth, "0")) if row else None

    def _first_uncoded(self, free: QuerySet[Coverage]) -> Coverage | None:
        first = [id for hook in hooks.FIRST for id in hook(self.department)]
        found = free.in_bulk(first)
        return next((found[id] for id in first if id in found), None) or _newest(free)

    @cached_property
    def _depths(self) -> list[str]:
        with connection.cursor() as cursor:
            cursor.execute(_DEPTHS, {"id": self.department.id})
            return [depth for (depth,) in cursor.fetchall()]

    def _at(self, depth: str, count: str) -> list[str]:
        """The wanted features that have been coded that many times."""
        padded = depth.ljust(len(self.catalogue.keys), "0")
        return [key for key in self.wanted if padded[self.catalogue.slots[key]] == count]


def _codings_by(user: User) -> int:
    return Coding.objects.filter(rater__user=user).count()


def _newest(rows: QuerySet[Coverage]) -> Coverage | None:
    return rows.order_by("-day", "-key").first()
