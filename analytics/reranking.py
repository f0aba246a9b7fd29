"""Ranking past searches again once their target is known, under their own ranker and the paper's.

Each is ranked among the photos and codings that existed when it ran, so the booking that followed
an arrest cannot flatter it, and under the model that ran it, which had not yet learned from it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple
from uuid import UUID

import numpy as np
from django.db.models import F, Q
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce

from accounts.models import Department
from analytics.core.history import History, Predictions
from analytics.events import RerankedSearch
from analytics.evidence import SEARCHES_AT_ONCE
from analytics.models import ViewingFact
from analytics.predicted_codings import predictions_up_to
from analytics.terms import RetrievalOutcome
from mugshots.models import Catalogue, Offender
from mugshots.queries import holders
from retrieval.core.norms import Norms
from retrieval.core.records import Photos, Query
from retrieval.core.roster import Roster
from retrieval.filters import SearchFilters
from retrieval.models import EUCLIDEAN
from retrieval.queries import model_named, roster_at
from retrieval.results import BY_FILTERS
from retrieval.searches import Description
from witnesses.models import Search

# A backlog is worked off over several nights, newest first.
MOST_A_NIGHT = 5000

# For each id that a merge touches, all the ids of that person.
Families = dict[UUID, set[UUID]]


@dataclass(frozen=True)
class PastSearch:
    """A session's first search."""

    session: UUID
    query: Query
    # Of the ledger, when the search ran.
    position: int
    model: str
    # Whether predictions from photos took part.
    predicted: bool
    # The position of the roster's fit, or None if the search did not read the roster.
    roster_fit: int | None
    # False once the witness had seen photos: such answers say nothing of how well a search works.
    fair: bool
    target: UUID
    aliases: tuple[UUID, ...]
    # The target's key in the matrix. None if they had no searchable photo then.
    person: int | None

    @property
    def ranker(self) -> tuple[str, bool, int | None]:
        return self.model, self.predicted, self.roster_fit


def waiting(department: Department, catalogue: Catalogue, photos: Photos) -> list[PastSearch]:
    """In the order in which they ran."""
    families = _families(department)
    targets = _targets_due(department, families)
    holder = holders(department.id, list(targets.values()))
    people = Offender.objects.filter(id__in=[*targets.values(), *holder.values()])
    keys = dict(people.values_list("id", "position"))
    rows = np.flatnonzero(photos.searchable & np.isin(photos.person, list(keys.values())))[::-1]
    # The position of each one's first photo.
    first = dict(zip(photos.person[rows].tolist(), photos.key[rows].tolist(), strict=True))
    searches = (
        Search.objects.filter(session__in=list(targets), number=1)
        .select_related("session")
        .defer("ranked")
        .annotate(ran_at=F("ranked__position"), predictor=F("ranked__predictions"))
        .annotate(norms=KT("ranked__norms"))
    )
    found = []
    for search in searches.iterator(chunk_size=SEARCHES_AT_ONCE):
        session, target = search.session, targets[search.session_id]
        key = keys.get(holder.get(target, target))
        present = first.get(key, np.inf) <= search.ran_at and not session.target_absent
        found.append(
            PastSearch(
                session=session.id,
                query=_query(catalogue, search),
                position=search.ran_at,
                model=search.model,
                predicted=bool(search.predictor),
                roster_fit=Norms.unpacked(search.norms or "", answers=0).roster_fit,
                fair=session.trains or session.is_drill,
                target=target,
                aliases=_aliases(target, families),
                person=key if present else None,
            )
        )
    return sorted(found, key=lambda each: each.position)


def _targets_due(department: Department, families: Families) -> dict[UUID, UUID]:
    """By session: those not yet ranked, and those who were merged or split since they were."""
    # Nothing can be said of someone sealed or expunged.
    facts = ViewingFact.objects.filter(department=department, target__sealed=False)
    related = facts.filter(Q(aliases__isnull=False) | Q(target__in=list(families)))
    regrouped = [
        id
        for id, target, known in related.values_list("id", "target", "aliases")
        if _aliases(target, families) != tuple(known or ())
    ]
    due = facts.filter(Q(reviewed="") | Q(id__in=regrouped)).order_by("-day")[:MOST_A_NIGHT]
    return dict(due.values_list("id", "target"))


def _aliases(person: UUID, families: Families) -> tuple[UUID, ...]:
    return tuple(sorted(families.get(person, set()) - {person}))


def _query(catalogue: Catalogue, search: Search) -> Query:
    filters = SearchFilters(**search.filters or {})
    said = Description(catalogue, search.session.incident, search.answers, search.certain, filters)
    return replace(said, particulars=search.said).request("rank").query(len(catalogue.keys))


def _families(department: Department) -> Families:
    merged = Offender.with_sealed.filter(department=department, merged_into__isnull=False)
    families: Families = {}
    for id, into in merged.values_list("id", Coalesce("merged_into", "id")):
        families[id] = families.setdefault(into, {into})
        families[id].add(id)
    return families


class _Place(NamedTuple):
    rank: float | None  # None if the target was uncoded or filtered out
    among: int


def rank(
    catalogue: Catalogue, history: History, searches: Sequence[PastSearch]
) -> list[RerankedSearch]:
    rankable = [w for w in searches if w.person and w.model != BY_FILTERS]
    last = max((w.position for w in rankable if w.predicted), default=0)
    width = len(catalogue.keys)
    predictions = predictions_up_to(catalogue.department_id, last, history, width=width)
    paper = _places(catalogue, history, rankable, EUCLIDEAN, None, None)
    own = dict(paper)
    for name, predicted, fit in {w.ranker for w in rankable} - {(EUCLIDEAN, False, None)}:
        its = [w for w in rankable if w.ranker == (name, predicted, fit)]
        roster = None if fit is None else roster_at(catalogue.department_id, fit, width=width)
        own |= _places(catalogue, history, its, name, predictions if predicted else None, roster)
    return [_reranked(w, own.get(w.session), paper.get(w.session)) for w in searches]


def _places(
    catalogue: Catalogue,
    history: History,
    searches: Sequence[PastSearch],
    ranker: str,
    predictions: Predictions | None,
    roster: Roster | None,
) -> dict[UUID, _Place]:
    """By session. They must be in the order in which they ran."""
    width = len(catalogue.keys)
    model = model_named(catalogue.department_id, ranker, width=width)
    model = model if predictions else model.unaided()
    grown, places = history.regrown(model, (w.position for w in searches), predictions, roster), {}
    for w, gallery in zip(searches, grown, strict=True):
        assert w.person
        among = gallery.coverage(w.query.filters).remaining
        # The paper's ranker reads only the answers, and a witness need not have given any.
        heard = roster or w.query.answers.any()
        places[w.session] = _Place(gallery.rank_of(w.query, w.person) if heard else None, among)
    return places


def _reranked(w: PastSearch, own: _Place | None, paper: _Place | None) -> RerankedSearch:
    found = partial(RerankedSearch, session=w.session, target=w.target, aliases=w.aliases)
    if own is None or paper is None:
        return found(standing=RetrievalOutcome.UNEXPLAINED if w.person else RetrievalOutcome.ABSENT)
    if own.rank is None:
        return found(standing=RetrievalOutcome.LEFT_OUT)
    if not w.fair:
        return found(standing=RetrievalOutcome.NOT_REACHED)
    # A search may rank uncoded people too, and the paper's ranker cannot.
    wider = (own.among - 1) / max(paper.among - 1, 1)
    return found(
        standing=RetrievalOutcome.NOT_REACHED,
        gallery=own.among,
        own_rank=own.rank,
        paper_rank=paper.rank and 1 + (paper.rank - 1) * wider,
    )
