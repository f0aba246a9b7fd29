"""Ranking past searches again once their target is known, under their own ranker and the paper's.

Each is ranked among the photos and codings that existed when it ran, so the booking that followed
an arrest cannot flatter it, and under the model that ran it, which had not yet learned from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import F, Q
from django.db.models.functions import Coalesce

from accounts.models import Department
from analytics.core.history import History, Predictions
from analytics.events import Hindsight
from analytics.models import ViewingFact
from analytics.predictions.evidence import predictions_up_to
from analytics.terms import Standing
from mugshots.models import Catalogue, Offender
from mugshots.queries import holders
from retrieval.core.records import Photos
from retrieval.filters import SearchFilters
from retrieval.models import EUCLIDEAN
from retrieval.queries import model_named
from retrieval.results import BY_FILTERS
from retrieval.searches import Description
from witnesses.models import Search

# A backlog is worked off over several nights, newest first.
MOST_A_NIGHT = 5000


@dataclass(frozen=True)
class Waiting:
    search: Search
    # Of the ledger, when the search ran.
    position: int
    target: UUID
    aliases: tuple[UUID, ...]
    # The target's key in the matrix. None if they had no searchable photo then.
    person: int | None
    # Whether predictions from photos took part.
    predicted: bool

    @property
    def ranker(self) -> tuple[str, bool]:
        return self.search.model, self.predicted


def waiting(department: Department, photos: Photos) -> list[Waiting]:
    """First searches not yet ranked for their target, or whose target was merged or split since."""
    families = _families(department)

    def aliases(target: UUID) -> list[UUID]:
        return sorted(families.get(target, set()) - {target})

    # Nothing can be said of someone sealed or expunged.
    facts = ViewingFact.objects.filter(department=department, target__sealed=False)
    related = facts.filter(Q(aliases__isnull=False) | Q(target__in=list(families)))
    regrouped = [
        id
        for id, target, known in related.values_list("id", "target", "aliases")
        if aliases(target) != (known or [])
    ]
    due = facts.filter(Q(reviewed="") | Q(id__in=regrouped)).order_by("-day")[:MOST_A_NIGHT]
    targets = dict(due.values_list("id", "target"))
    holder = holders(department.id, list(targets.values()))
    people = Offender.objects.filter(id__in=[*targets.values(), *holder.values()])
    keys = dict(people.values_list("id", "position"))
    rows = np.flatnonzero(photos.searchable & np.isin(photos.person, list(keys.values())))[::-1]
    # The position of each one's first photo.
    first = dict(zip(photos.person[rows].tolist(), photos.key[rows].tolist(), strict=True))
    searches = Search.objects.filter(session__in=list(targets), number=1).select_related("session")
    found = []
    for search in searches.defer("ranked").annotate(
        ran_at=F("ranked__position"), predictor=F("ranked__predictions")
    ):
        target = targets[search.session_id]
        key = keys.get(holder.get(target, target))
        present = first.get(key, np.inf) <= search.ran_at and not search.session.target_absent
        person = key if present else None
        others, predicted = tuple(aliases(target)), bool(search.predictor)
        found.append(Waiting(search, search.ran_at, target, others, person, predicted))
    return sorted(found, key=lambda each: each.position)


def _families(department: Department) -> dict[UUID, set[UUID]]:
    """For each id that a merge touches, all the ids of that person."""
    merged = Offender.with_sealed.filter(department=department, merged_into__isnull=False)
    families: dict[UUID, set[UUID]] = {}
    for id, into in merged.values_list("id", Coalesce("merged_into", "id")):
        families[id] = families.setdefault(into, {into})
        families[id].add(id)
    return families


class _Place(NamedTuple):
    rank: float | None  # None if the target was uncoded or filtered out
    among: int


def rank(catalogue: Catalogue, history: History, searches: Sequence[Waiting]) -> list[Hindsight]:
    rankable = [w for w in searches if w.person and w.search.model != BY_FILTERS]
    last = max((w.position for w in rankable if w.predicted), default=0)
    width = len(catalogue.keys)
    predictions = predictions_up_to(catalogue.department_id, last, history, width=width)
    paper = _places(catalogue, history, rankable, EUCLIDEAN, None)
    own = dict(paper)
    for name, predicted in {w.ranker for w in rankable} - {(EUCLIDEAN, False)}:
        its = [w for w in rankable if w.ranker == (name, predicted)]
        own |= _places(catalogue, history, its, name, predictions if predicted else None)
    return [_hindsight(w, own.get(w.search.id), paper.get(w.search.id)) for w in searches]


def _places(
    catalogue: Catalogue,
    history: History,
    searches: Sequence[Waiting],
    ranker: str,
    predictions: Predictions | None,
) -> dict[UUID, _Place]:
    """By search. They must be in the order in which they ran."""
    width = len(catalogue.keys)
    model = model_named(catalogue.department_id, ranker, width=width)
    grown, places = history.regrown(model, (w.position for w in searches), predictions), {}
    for w, gallery in zip(searches, grown, strict=True):
        assert w.person
        query = _description(catalogue, w.search).request("rank").query(width)
        among = gallery.coverage(query.filters).remaining
        places[w.search.id] = _Place(gallery.rank_of(query, w.person), among)
    return places


def _hindsight(w: Waiting, own: _Place | None, paper: _Place | None) -> Hindsight:
    session = w.search.session
    found = partial(Hindsight, session=session.id, target=w.target, aliases=w.aliases)
    if own is None or paper is None:
        return found(standing=Standing.UNEXPLAINED if w.person else Standing.ABSENT)
    if own.rank is None:
        return found(standing=Standing.LEFT_OUT)
    # Answers given after seeing photos say nothing of how well the search works.
    if not (session.trains or session.is_drill):
        return found(standing=Standing.NOT_REACHED)
    # With the photo model a search ranks uncoded people too, and the paper's ranker cannot.
    wider = (own.among - 1) / max(paper.among - 1, 1)
    return found(
        standing=Standing.NOT_REACHED,
        gallery=own.among,
        own_rank=own.rank,
        paper_rank=paper.rank and 1 + (paper.rank - 1) * wider,
    )


def _description(catalogue: Catalogue, search: Search) -> Description:
    filters = SearchFilters(**search.filters or {})
    return Description(catalogue, search.session.incident, search.answers, search.certain, filters)
