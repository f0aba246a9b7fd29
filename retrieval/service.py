"""What a ranking worker can be asked. Requests and replies are JSON, and hold keys, not names."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from ledger.registry import Value
from mugshots.core.scale import BLANK
from retrieval import matrices
from retrieval.core.gallery import Gallery
from retrieval.core.records import UNKNOWN_DATE, Filters, Query, Said
from retrieval.results import BY_FILTERS, SEEN


class Request(Value):
    kind: str
    department: UUID
    # Features are named by their slot in the catalogue.
    answers: dict[int, int] = {}
    certain: tuple[int, ...] = ()
    incident: int = UNKNOWN_DATE
    filters: Filters = Filters()
    excluded: tuple[int, ...] = ()
    seen: tuple[int, ...] = ()
    among: tuple[int, ...] = ()
    seed: int = 0
    count: int = 0
    target: int | None = None
    patient: bool = False
    by_filters: bool = False
    said: Said = Said()

    def query(self, width: int) -> Query:
        """A matrix that is being replaced lacks the newest features, and ignores them."""
        answers = np.array([self.answers.get(slot, BLANK) for slot in range(width)], np.uint8)
        certain = _mask(self.certain, width)
        terms = self.incident, self.filters, self.excluded + self.seen, self.seed
        return Query(answers, certain, *terms, said=self.said)


def serve(message: dict[str, Any]) -> dict[str, Any]:
    """The same function runs in a worker and, when no worker answers, in the caller."""
    request = Request.model_validate(message)
    with matrices.current(request.department, patient=request.patient) as matrix:
        reply = _ANSWERS[request.kind](matrix.gallery, request)
        ranker = {"model": matrix.model, "predictions": matrix.predictor}
        used = {"model": BY_FILTERS} if request.by_filters else ranker
        return reply | {"position": matrix.position} | used


def _rank(gallery: Gallery, request: Request) -> dict[str, Any]:
    query = request.query(gallery.model.features)
    ranking = (gallery.newest if request.by_filters else gallery.search)(query, request.count)
    return _cover(gallery, request) | {
        "people": ranking.people.tolist(),
        "photos": ranking.photos.tolist(),
        "norms": ranking.norms.packed() if ranking.norms else "",
        "target_rank": None if request.target is None else gallery.rank_of(query, request.target),
    }


def _order(gallery: Gallery, request: Request) -> dict[str, Any]:
    return {"people": gallery.order(request.query(gallery.model.features), request.among).tolist()}


def _cover(gallery: Gallery, request: Request) -> dict[str, Any]:
    found = gallery.coverage(request.filters)
    if seen := gallery.count_reached(request.query(gallery.model.features), request.seen):
        found = replace(
            found, remaining=found.remaining - seen, removed=found.removed | {SEEN: seen}
        )
    return {"coverage": asdict(found)}


def _outlook(gallery: Gallery, request: Request) -> dict[str, Any]:
    return {"outlook": asdict(gallery.outlook(request.query(gallery.model.features)))}


def _mask(slots: tuple[int, ...], width: int) -> NDArray[np.bool_]:
    mask = np.zeros(width, dtype=np.bool_)
    mask[[slot for slot in slots if slot < width]] = True
    return mask


_ANSWERS: dict[str, Callable[[Gallery, Request], dict[str, Any]]] = {
    "rank": _rank,
    "order": _order,
    "cover": _cover,
    "outlook": _outlook,
}
