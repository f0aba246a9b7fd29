"""This process's coding matrices, each caught up by ledger position before it answers.

The check before each search is one prepared statement, where the ORM would take six queries.
`benchmarks.speed` times it, in "search" and in "answer and next question".
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from typing import Any
from uuid import UUID

from django.db import Error as DatabaseError
from django.db import connection

from accounts.models import Department
from ledger.events import PayloadsErased
from ledger.hashing import GENESIS
from ledger.postgres import prepared, snapshot
from ledger.queries import erased_by, erasures
from mugshots.predictions.queries import codes_of
from retrieval import matrix_rows, queries
from retrieval.core.gallery import Gallery, warm_up
from retrieval.models import EUCLIDEAN, MatrixRow

# A matrix up to this size is rebuilt in a blink, so a search simply waits for it.
QUICK_REBUILD = 20_000
IDLE_SECONDS = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Head:
    """The chain's state, compared with a matrix built at some earlier position."""

    position: int
    hash: bytes
    model: str
    generation: int
    width: int
    juveniles: bool
    # The newest photo model, or "" where there is none or the department has switched it off.
    predictor: str
    rows_changed: bool
    # After a restore, catching up would leave rows that no longer exist.
    diverged: bool


@dataclass
class LiveMatrix:
    gallery: Gallery
    built_for: Head
    position: int = 0
    hash: bytes = GENESIS
    photos: int = 0
    predictor: str = ""
    holds_juveniles: bool = False

    @property
    def model(self) -> str:
        return self.built_for.model

    def unusable(self, head: Head) -> bool:
        """Predictions may not outlast the switch for a moment, since the law may be its reason."""
        return head.diverged or bool(self.predictor and not head.predictor)

    def outdated(self, head: Head) -> bool:
        def basis(of: Head) -> tuple[object, ...]:
            sighted = bool(self.gallery.model.predictions and of.predictor)
            return of.model, of.generation, of.width, of.juveniles, sighted

        return basis(head) != basis(self.built_for)


@dataclass(frozen=True)
class Failure:
    # The exception's type. Its text could quote a record.
    error: str
    at: float
    recovered: bool = False


_failures: dict[UUID, Failure] = {}
_matrices: dict[UUID, LiveMatrix] = {}
_locks: defaultdict[UUID, threading.Lock] = defaultdict(threading.Lock)
# Held while a replacement is built.
_building: defaultdict[UUID, threading.Lock] = defaultdict(threading.Lock)


@contextmanager
def current(department: UUID, *, patient: bool = False) -> Iterator[LiveMatrix]:
    """The matrix, holding every coding committed so far.

    A large one goes on answering under its old model, catalogue and policy for the seconds that a
    thread needs to build the new one, unless the caller is patient. Searches record what they used.
    """
    with _locks[department]:
        matrix = _matrices.get(department)
        try:
            usable = matrix is not None and _catch_up(department, matrix, patient)
        except DatabaseError:
            raise
        except Exception as error:
            # It may be half changed, and fail in the same way for good.
            _note_failure(department, error)
            usable = False
        if matrix is None or not usable:
            matrix = None
            _matrices.pop(department, None)
            matrix = _matrices[department] = _build(department)
        yield matrix


def held(department: UUID) -> dict[str, Any]:
    """This process's matrix as it stands, without catching up, and its last failure to do so."""
    matrix, failure = _matrices.get(department), _failures.get(department)
    return {
        "matrix": matrix and (matrix.position, matrix.model),
        "failure": failure and asdict(failure),
    }


def keep_current() -> None:
    """Start a thread that loads every department now and keeps it fresh between searches."""
    threading.Thread(target=_keep_current, name="matrices", daemon=True).start()


def refresh(department: UUID) -> None:
    """Catch up, and replace an outdated matrix while it goes on answering."""
    with _building[department]:
        with current(department) as matrix:
            outdated = matrix.outdated(_head(department, matrix))
        if outdated:
            replacement = _build(department)
            with _locks[department]:
                _matrices[department] = replacement
        if failure := _failures.get(department):
            _failures[department] = replace(failure, recovered=True)


def refresh_all() -> None:
    """One department's trouble neither ends the thread nor holds up the others."""
    departments: list[UUID] = []
    with _surviving(*_matrices):
        departments = list(Department.objects.values_list("id", flat=True))
    for department in departments:
        with _surviving(department):
            refresh(department)


def _keep_current() -> None:
    with _surviving():
        warm_up()
    while True:
        refresh_all()
        time.sleep(IDLE_SECONDS)


@contextmanager
def _surviving(*departments: UUID) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("Matrices cannot catch up: %s", type(error).__name__)
        for department in departments:
            _note_failure(department, error)
        with suppress(DatabaseError):
            connection.close()


def _note_failure(department: UUID, error: Exception) -> None:
    _failures[department] = Failure(type(error).__name__, time.time())


def _refresh_soon(department: UUID) -> None:
    """A web process that ranks for itself has no `keep_current` to do it."""

    def work() -> None:
        with _surviving(department):
            refresh(department)
        connection.close()

    # Another thread cannot see what an open transaction has written.
    if not (_building[department].locked() or connection.in_atomic_block):
        threading.Thread(target=work, name="matrix", daemon=True).start()


def _catch_up(department: UUID, matrix: LiveMatrix, patient: bool) -> bool:
    """False if the matrix must be built afresh."""

    def will_do(head: Head) -> bool:
        rebuild_now = patient or matrix.photos <= QUICK_REBUILD
        return not (matrix.unusable(head) or (rebuild_now and matrix.outdated(head)))

    # Most events are witnesses' and change no row, so one query usually settles it.
    head = _head(department, matrix)
    if will_do(head) and (head.rows_changed or (matrix.holds_juveniles and not head.juveniles)):
        with snapshot():
            head = _head(department, matrix)
            if will_do(head):
                _load(department, matrix, head)
    if not will_do(head):
        return False
    matrix.position, matrix.hash = head.position, head.hash
    if matrix.outdated(head):
        _refresh_soon(department)
    return True


def _build(department: UUID) -> LiveMatrix:
    with snapshot():
        head = _head(department, None)
        model = queries.model_named(department, head.model, width=head.width)
        roster = queries.roster_at(department, head.position, width=head.width)
        matrix = LiveMatrix(Gallery(model if head.predictor else model.unaided(), roster), head)
        _load(department, matrix, head)
    matrix.position, matrix.hash = head.position, head.hash
    return matrix


def _load(department: UUID, matrix: LiveMatrix, head: Head) -> None:
    row, width = Department.objects.get(id=department), matrix.built_for.width
    if matrix.holds_juveniles and not head.juveniles:
        juveniles = MatrixRow.objects.filter(department=department, juvenile=True)
        matrix.gallery.forget(list(juveniles.values_list("key", flat=True)))
        # Should they be switched on again, this matrix is no longer the one for that.
        matrix.built_for = replace(matrix.built_for, juveniles=False)
    matrix.holds_juveniles = head.juveniles
    # A photo's key is the position of the event that added it.
    if matrix.photos and (erased := erased_by(erasures(department, after=matrix.position))):
        matrix.gallery.forget(erased)
    for photos, codings in matrix_rows.changed_since(row, matrix.position, width=width):
        sighted = matrix.gallery.model.predictions and matrix.built_for.predictor and head.predictor
        matrix.predictor = head.predictor if sighted else ""
        predicted = codes_of(row, photos.key, width=width) if sighted else None
        matrix.gallery.put(photos, codings, predicted)
        matrix.photos += len(photos.key)


_HEAD = f"""
SELECT
    chain.position, chain.hash,
    coalesce(state.model, '{EUCLIDEAN}'), coalesce(state.generation, 0),
    (SELECT max(slot) + 1 FROM mugshots_feature WHERE department_id = chain.id),
    department.include_juveniles,
    coalesce((
        SELECT name FROM mugshots_predictor
        WHERE department_id = chain.id AND department.photo_model ORDER BY position DESC LIMIT 1
    ), ''),
    coalesce(
        (SELECT max(changed) FROM retrieval_matrixrow WHERE department_id = chain.id), 0
    ) > held.position OR EXISTS (
        SELECT FROM ledger_event
        WHERE chain = chain.id AND type = '{PayloadsErased.event_type}' AND position > held.position
    ),
    held.hash IS DISTINCT FROM (
        SELECT hash FROM ledger_event WHERE chain = chain.id AND position = held.position
    )
FROM (VALUES (%s::int8, %s::bytea)) held(position, hash), ledger_chain chain
JOIN accounts_department department ON department.id = chain.id
LEFT JOIN retrieval_rankingstate state ON state.department_id = chain.id
WHERE chain.id = %s
"""


def _head(department: UUID, matrix: LiveMatrix | None) -> Head:
    position, hash = (matrix.position, matrix.hash) if matrix else (0, GENESIS)
    (row,) = prepared(_HEAD, position, hash, department)
    return Head(*row)
