from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID, uuid5

from django.db.models import QuerySet
from pydantic import TypeAdapter

from accounts.models import Department
from ledger.postgres import prepared
from mugshots.models import Catalogue, Feature, Photo
from mugshots.queries import current_catalogue
from retrieval.core.model import Model
from retrieval.core.roster import Errors, Roster
from retrieval.matrix_rows import showable_sql
from retrieval.models import (
    EUCLIDEAN,
    MATCHES,
    FeatureSet,
    MatrixRow,
    ModelVersion,
    RankingState,
    RosterFit,
)


class Candidate(NamedTuple):
    place: int  # among those asked about, from 1
    offender: UUID  # as filed now
    photo: UUID
    sha256: str


def ranking_stream(department: UUID) -> UUID:
    return uuid5(department, "ranking")


def ranking_state(department: UUID) -> RankingState:
    return RankingState.objects.filter(department=department).first() or RankingState()


def model_named(department: UUID, name: str, *, width: int) -> Model:
    if name == EUCLIDEAN:
        return Model.euclidean(width)
    if name == MATCHES:
        return Model.matches(width)
    stored = ModelVersion.objects.get(department=department, name=name)
    return Model.from_data(stored.data).widened(width)


def roster_at(department: UUID, position: int | None, *, width: int) -> Roster:
    """With the errors in force at that ledger position or now, for the first `width` features."""
    keys = tuple(current_catalogue(department).keys[:width])
    fits = RosterFit.objects.filter(department=department)
    if position is not None:
        fits = fits.filter(position__lte=position)
    if fit := fits.order_by("position").last():
        return Roster(keys, TypeAdapter(Errors).validate_python(fit.errors), fit.position)
    return Roster(keys)


def width_at(department: UUID, position: int) -> int:
    """How many features the catalogue had, retired ones included, at that ledger position."""
    return Feature.objects.filter(department=department, position__lte=position).count()


def set_in_force(department: UUID) -> FeatureSet | None:
    return FeatureSet.objects.filter(department=department).order_by("position").last()


def constrained(
    features: Sequence[str], catalogue: Catalogue, state: RankingState, size: int
) -> list[str]:
    """Pinned features first, nothing excluded or retired, topped up with the salient first."""
    allowed = set(catalogue.in_use) - set(state.excluded)
    salient = [key for key in catalogue.in_use if catalogue.entries[key].salient]
    wanted = dict.fromkeys([*state.pinned, *features, *salient, *catalogue.in_use])
    return [key for key in wanted if key in allowed][: max(size, len(state.pinned))]


def selected_features(department: Department) -> list[str]:
    """What the next witness is asked first."""
    in_force = set_in_force(department.id)
    catalogue, state = current_catalogue(department.id), ranking_state(department.id)
    return constrained(in_force.features if in_force else [], catalogue, state, department.set_size)


def searchable(department: Department) -> QuerySet[Photo]:
    unflagged = {f"matrix_row__{flag}": False for flag in MatrixRow.barring_flags(department)}
    return Photo.objects.filter(department=department, **unflagged)


def showable(department: Department, photos: Collection[UUID]) -> dict[UUID, str]:
    """Those that a witness may see right now, each with the hash of its image."""
    found = _candidates(department, "photo_id", "uuid", list(photos))
    return {each.photo: each.sha256 for each in found}


def candidates(department: Department, photos: Sequence[int]) -> list[Candidate]:
    """Those of a search's photos that a witness may see right now, in its order."""
    return _candidates(department, "key", "int8", list(photos))


def _candidates(department: Department, column: str, kind: str, wanted: list) -> list[Candidate]:
    """Prepared SQL, since it runs for every page and image: see `benchmarks.speed`."""
    # OFFSET 0 keeps the lateral an index probe, whatever the size of the gallery.
    statement = f"""
        SELECT place, offender, photo_id, shown_sha256
        FROM unnest(%s::{kind}[]) WITH ORDINALITY list(wanted, place), LATERAL (
            SELECT * FROM retrieval_matrixrow
            WHERE department_id = %s AND {column} = wanted AND {showable_sql(department)} OFFSET 0
        ) found ORDER BY place
    """
    rows = prepared(statement, wanted, department.id)
    return [Candidate(*row) for row in rows]
