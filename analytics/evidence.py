"""A department's own evidence, in the form that a study folder also takes."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, Subquery
from django.db.models.functions import Coalesce, ExtractMonth, ExtractYear
from numpy.typing import NDArray

from accounts.models import Department
from analytics.core.evidence import Evidence, Searches
from analytics.core.history import History
from analytics.core.rows import take, take_photos
from analytics.queries import holder_of
from analytics.sql_aggregates import packed_columns
from ledger.models import Envelope
from mugshots.core.scale import BLANK
from mugshots.models import Catalogue, Coding, Offender, Photo
from retrieval import matrix_rows
from retrieval.core.records import Codings, Photos
from retrieval.filters import day_number
from retrieval.particulars import Particulars
from retrieval.queries import roster_at
from witnesses.events.adjudications import Adjudicated
from witnesses.models import Search, Showing
from witnesses.terms import CLOSED, Kind, Why

SEARCHES_AT_ONCE = 200


def load_evidence(department: Department, catalogue: Catalogue, gallery: History) -> Evidence:
    """Everything oldest first, as the trials require. Call it inside the gallery's snapshot."""
    photos, codings = gallery.photos, gallery.codings
    searches = _searches(department, catalogue, photos, codings)
    roster = roster_at(department.id, None, width=len(catalogue.keys))
    return Evidence(photos, codings, searches, roster=roster)


def load_gallery(department: Department, width: int) -> History:
    """Call it inside one snapshot."""
    photos, codings = _matrix(department, width)
    made = Coding.objects.filter(department=department, withdrawn=False)
    year, month = (
        part("created_at", tzinfo=department.zone) for part in (ExtractYear, ExtractMonth)
    )
    columns = packed_columns(made, "photo__position", "position", year * 12 + month - 1)
    photo, position, months = columns.astype(np.int64)
    # The matrix keeps a photo's codings in the order made, so sorted by photo the two lists match.
    in_matrix = np.empty(len(position), dtype=np.int64)
    in_matrix[np.lexsort((position, photo))] = np.argsort(codings.photo, kind="stable")
    oldest_first = np.argsort(position)
    return History(
        photos, take(codings, in_matrix[oldest_first]), position[oldest_first], months[oldest_first]
    )


def _matrix(department: Department, width: int) -> tuple[Photos, Codings]:
    """Every row of the matrix, with the photos oldest first."""
    nothing = np.empty(0, dtype=np.int64)
    chunks = [(Photos.anonymous(0), Codings(nothing, nothing, np.empty((0, width), np.uint8)))]
    chunks += matrix_rows.changed_since(department, 0, width=width)
    photos = Photos(
        **{f.name: np.concatenate([getattr(p, f.name) for p, _ in chunks]) for f in fields(Photos)}
    )
    photos = take_photos(photos, np.argsort(photos.key))
    return photos, Codings(
        photo=np.searchsorted(photos.key, np.concatenate([p.key[c.photo] for p, c in chunks])),
        rater=np.concatenate([codings.rater for _, codings in chunks]),
        values=np.concatenate([codings.values for _, codings in chunks]),
    )


def _searches(
    department: Department, catalogue: Catalogue, photos: Photos, codings: Codings
) -> Searches:
    known = []
    # Packed as they are read: as JSON, a long description takes a hundred times the memory.
    for search in _known_targets(department).iterator(chunk_size=SEARCHES_AT_ONCE):
        known.append(search | {"questions": _packed(search["questions"], catalogue)})
    rows = _target_rows(known, photos, codings)
    kept = [search for search, row in zip(known, rows, strict=True) if row is not None]
    packed = np.array([search["questions"] for search in kept], dtype=np.uint8)
    answers, asked, blind, certain = packed.reshape(-1, 4, len(catalogue.keys)).swapaxes(0, 1)
    return Searches(
        target=np.array([row for row in rows if row is not None], dtype=np.int64),
        answers=answers.copy(),
        asked=asked > 0,
        asked_blind=blind > 0,
        certain=certain > 0,
        incident=np.array([day_number(s["session__incident"]) for s in kept], dtype=np.int32),
        led=np.array([search["led"] for search in kept], dtype=np.bool_),
        said=np.array([Particulars(**s["particulars"]).said() for s in kept], np.object_),
    )


def _packed(questions: list[dict[str, Any]], catalogue: Catalogue) -> NDArray[np.uint8]:
    """Each feature's answer, and whether it was asked, asked blind and certain. Shape (4, F)."""
    packed = np.zeros((4, len(catalogue.keys)), dtype=np.uint8)
    for question in questions:
        if question["answered"]:
            blind = question["why"] in (Why.FIXED, Why.RANDOM)
            cells = question["value"] or BLANK, True, blind, question["certain"]
            packed[:, catalogue.slots[question["feature"]]] = cells
    return packed


def _known_targets(department: Department) -> Any:
    """First searches only: a revision comes after photos, which colour what a witness says."""
    adjudications = Envelope.objects.filter(
        chain=department.id, stream=OuterRef("session"), type=Adjudicated.event_type
    )
    known_at = Subquery(adjudications.order_by("-version").values("position")[:1])
    # As `ViewingFact.led`, which hears of a merge only from the run that is reading this.
    marked = (
        Showing.objects.filter(session__case=OuterRef("session__case"), session__kind=Kind.VIEWING)
        .filter(session__stage__in=CLOSED)
        .exclude(verdict="")
        .alias(holder=holder_of("offender"))
    )
    return (
        Search.objects.filter(department=department, number=1, ranked__isnull=False)
        .filter(session__trains=True, session__target__isnull=False)
        .annotate(holder=holder_of("session__target"))
        .order_by(Coalesce(known_at, "position"))
        .values(
            "questions",
            "particulars",
            "session__incident",
            person=Subquery(Offender.objects.filter(id=OuterRef("holder")).values("position")),
            photo=Subquery(
                Photo.objects.filter(id=OuterRef("session__target_photo")).values("position")
            ),
            led=Exists(marked.filter(holder=OuterRef("holder"))),
        )
    )


def _target_rows(
    known: Sequence[dict[str, Any]], photos: Photos, codings: Codings
) -> list[int | None]:
    """Each target's drill photo, or else the one nearest the incident. A coded one teaches more."""
    coded = np.isin(np.arange(len(photos.key)), codings.photo)
    wanted = np.isin(photos.person, [search["person"] or -1 for search in known])
    rows_of: dict[int, list[int]] = {}
    for row in np.flatnonzero(photos.searchable & wanted).tolist():
        rows_of.setdefault(int(photos.person[row]), []).append(row)

    def best(search: dict[str, Any]) -> int | None:
        incident = day_number(search["session__incident"])
        return min(
            rows_of.get(search["person"], []),
            key=lambda row: (
                not coded[row],
                photos.key[row] != search["photo"],
                abs(int(photos.taken[row]) - incident),
            ),
            default=None,
        )

    return [best(search) for search in known]
