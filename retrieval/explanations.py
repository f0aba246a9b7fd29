"""Why a photo ranked where it did in a past search, whatever has been recoded or refitted since."""

from dataclasses import dataclass
from uuid import UUID

import numpy as np

from ledger.queries import history
from mugshots.core import packing
from mugshots.events.catalogue import CatalogueEntry
from mugshots.events.codings import CodingCorrected, CodingRecorded
from mugshots.models import Coding, Photo
from mugshots.predictions.queries import codes_at
from retrieval import queries
from retrieval.core.gallery import Gallery
from retrieval.core.norms import Norms
from retrieval.core.records import UNKNOWN_RATER, Codings, Photos
from retrieval.results import Result
from retrieval.searches import Description


@dataclass(frozen=True)
class Reason:
    feature: CatalogueEntry
    answer: int
    coded: list[int]
    predicted: float | None  # what the photo model said, if the search used it
    expected: float | None
    # The gallery's mean cost for this answer less this photo's: above zero, it moved up.
    advantage: float
    # False if the search made allowances that the ranker no longer has. `expected` and `advantage`
    # are then worked out without those, and are not the figures that ranked the photo.
    exact: bool


def explain(description: Description, result: Result, photo: Photo) -> list[Reason]:
    """One reason for each answer, the most helpful first."""
    catalogue = description.catalogue
    width = queries.width_at(photo.department_id, result.position)
    codings = _codings_at(photo, result.position, width)
    gallery = Gallery(queries.model_named(photo.department_id, result.model, width=width))
    predicted = codes_at(photo, result.position, width=width) if result.predictions else None
    gallery.put(Photos.anonymous(1), codings, predicted)
    used = gallery.model.predictions_used(codings, predicted)
    query = description.request("explain").query(width)
    norms = Norms.unpacked(result.norms, answers=len(description.answers))
    exact = not (gallery.model.learned and norms.from_format_1)
    reasons = []
    for part in gallery.explain(query, 0, norms):
        key = catalogue.keys[part.feature]
        reasons.append(
            Reason(
                feature=catalogue.entries[key],
                answer=part.answer,
                coded=[int(level) for level in codings.values[:, part.feature] if level],
                predicted=used.get(part.feature),
                expected=part.expected,
                advantage=0.0 if part.expected is None else part.typical_cost - part.cost,
                exact=exact,
            )
        )
    return sorted(reasons, key=lambda reason: -reason.advantage)


def _codings_at(photo: Photo, position: int, width: int) -> Codings:
    raters = dict(Coding.objects.filter(photo=photo).values_list("id", "rater__position"))
    packed: dict[UUID, str] = {}
    for envelope in history(photo.department_id, raters).filter(position__lte=position):
        record = envelope.record()
        if record and isinstance(record.event, CodingRecorded | CodingCorrected):
            packed[envelope.stream] = record.event.packed.ljust(width, packing.NOT_ASSESSED)
        else:
            packed.pop(envelope.stream, None)
    characters = np.frombuffer("".join(packed.values()).encode(), np.uint8)
    return Codings(
        photo=np.zeros(len(packed), dtype=np.int64),
        rater=np.array([raters[coding] or UNKNOWN_RATER for coding in packed], dtype=np.int64),
        values=packing.to_levels(characters).reshape(-1, width),
    )
