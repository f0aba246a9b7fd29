"""Why a photo ranked where it did in a past search, whatever has been recoded or refitted since."""

from dataclasses import dataclass, replace
from uuid import UUID

import numpy as np

from ledger.queries import history
from mugshots.core import packing
from mugshots.core.scale import BLANK
from mugshots.events.catalogue import CatalogueEntry
from mugshots.events.codings import CodingCorrected, CodingRecorded
from mugshots.models import Coding, Photo
from mugshots.predictions.queries import codes_at
from retrieval import queries, roster_words
from retrieval.core.gallery import Gallery
from retrieval.core.norms import Norms
from retrieval.core.records import UNKNOWN_RATER, Codings
from retrieval.core.roster_entries import RosterEntry, photos_of
from retrieval.past_records import records_at
from retrieval.results import Result
from retrieval.searches import Description


@dataclass(frozen=True)
class Reason:
    feature: CatalogueEntry
    answer: int  # BLANK for a particular, which is on no scale
    coded: list[int]
    predicted: float | None  # what the photo model said, if the search used it
    expected: float | None
    # The gallery's mean cost for this answer less this photo's: above zero, it moved up.
    advantage: float
    # False if the search made allowances that the ranker no longer has. `expected` and `advantage`
    # are then worked out without those, and are not the figures that ranked the photo.
    exact: bool
    recorded: str = ""  # what the roster said, if the search used it
    said: str = ""  # a particular, in words


def sources(result: Result) -> str:
    """A sentence on what a search set the description against."""
    used = [
        _used_roster(result) and "the roster's facts (never recorded race)",
        result.predictions and f"what the photo model read from the photos ({result.predictions})",
        "whatever codings people had made",
    ]
    return f"The description was compared with {', and with '.join(each for each in used if each)}."


def _used_roster(result: Result) -> bool:
    return Norms.unpacked(result.norms, answers=0).roster_fit is not None


def explain(description: Description, result: Result, photo: Photo) -> list[Reason]:
    """One reason for each answer and each particular, the most helpful first."""
    catalogue, department = description.catalogue, photo.department_id
    norms = Norms.unpacked(result.norms, answers=len(description.answers))
    width = norms.features or queries.width_at(department, result.position)
    model = queries.model_named(department, result.model, width=width)
    model = model if result.predictions else model.unaided()
    codings = _codings_at(photo, result.position, width)
    predicted = codes_at(photo, result.position, width=width) if result.predictions else None
    records = records_at(photo, result) if _used_roster(result) else []
    roster = queries.roster_at(department, norms.roster_fit, width=width) if records else None
    gallery = Gallery(model, roster)
    photos = photos_of([record.entry for record in records] or [RosterEntry()])
    photos = replace(photos, person=np.zeros_like(photos.person))
    others = (0, len(photos.key) - 1), (0, 0)
    gallery.put(photos, codings, None if predicted is None else np.pad(predicted, others))
    used = model.predictions_used(codings, predicted)
    query = description.request("explain").query(width)
    exact = not (model.learned and norms.from_format_1)
    reasons = {}
    for part in gallery.explain(query, 0, norms):
        key = catalogue.keys[part.feature]
        reasons[part.feature] = Reason(
            feature=catalogue.entries[key],
            answer=part.answer,
            coded=[int(level) for level in codings.values[:, part.feature] if level],
            predicted=used.get(part.feature),
            expected=part.expected,
            advantage=0.0 if part.expected is None else part.typical_cost - part.cost,
            exact=exact,
            recorded=roster_words.of_scale(roster, key, photos, records[0]) if roster else "",
        )
    particulars = []
    for clue, advantage in gallery.explain_clues(query, 0, norms):
        recorded = roster_words.of_clue(clue, records, description.incident)
        if clue.feature is None:
            entry, said = roster_words.as_said(clue, description.particulars)
            particulars.append(
                Reason(entry, BLANK, [], None, None, advantage, exact, recorded, said)
            )
        else:
            own = reasons[clue.feature]
            total = own.advantage + advantage
            reasons[clue.feature] = replace(own, advantage=total, recorded=recorded)
    return sorted([*reasons.values(), *particulars], key=lambda reason: -reason.advantage)


def _codings_at(photo: Photo, position: int, width: int) -> Codings:
    raters = dict(Coding.objects.filter(photo=photo).values_list("id", "rater__position"))
    packed: dict[UUID, str] = {}
    for envelope in history(photo.department_id, raters).filter(position__lte=position):
        record = envelope.record()
        if record and isinstance(record.event, CodingRecorded | CodingCorrected):
            packed[envelope.stream] = record.event.packed.ljust(width, packing.NOT_ASSESSED)[:width]
        else:
            packed.pop(envelope.stream, None)
    characters = np.frombuffer("".join(packed.values()).encode(), np.uint8)
    return Codings(
        photo=np.zeros(len(packed), dtype=np.int64),
        rater=np.array([raters[coding] or UNKNOWN_RATER for coding in packed], dtype=np.int64),
        values=packing.to_levels(characters).reshape(-1, width),
    )
