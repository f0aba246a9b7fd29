"""This process's coding matrices, each caught up by ledger position before it answers.

The check before each search is one prepared statement, where the ORM would take six queries.
`benchmarks.speed` times it, in "search" and in "answer and next question".
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID

from django.db import Error, connection

from accounts.models import Department
from ledger.events import PayloadsErased
from ledger.hashing import GENESIS
from ledger.postgres import prepared, snapshot
from ledger.queries import erased_by, erasures
from mugshots.predictions.queries import codes_of
from retrieval import matrix_rows, queries
from retrieval.core.gallery import Gallery, warm_up
from retrieval.models import EUCLIDEAN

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

    @property
    def model(self) -> str:
        return self.built_for.model

    def unusable(self, head: Head) -> bool:
        built = self.built_for
        if self.gallery.model.predictions and bool(head.predictor) != bool(built.predictor):
            return True
        return head.diverged or (head.width, head.juveniles) != (built.width, built.juveniles)

    def outdated(self, head: Head) -> bool:
        return (head.model, head.generation) != (self.model, self.built_for.generation)


_matrices: dict[UUID, LiveMatrix] = {}
_locks: defaultdict[UUID, threading.Lock] = defaultdict(threading.Lock)


@contextmanager
def current(department: UUID, *, patient: bool = False) -> Iterator[LiveMatrix]:
    """The matrix, holding every coding committed so far.

    A large one goes on answering under its old model for the seconds that `keep_current` needs
    to build the new one, unless the caller is patient. Searches record the model they used.
    """
    with _locks[department]:
        matrix = _matrices.get(department)
        if matrix is None or not _catch_up(department, matrix, patient):
            matrix = None
            _matrices.pop(department, None)
            matrix = _matrices[department] = _build(department)
        yield matrix


def held(department: UUID) -> tuple[int, str] | None:
    """The position and model of this process's matrix as it stands, without catching up."""
    matrix = _matrices.get(department)
    return (matrix.position, matrix.model) if matrix else None


def keep_current() -> None:
    """Start a thread that loads every department now and keeps it fresh between searches."""
    threading.Thread(target=_keep_current, name="matrices", daemon=True).start()


def refresh(department: UUID) -> None:
    with current(department) as matrix:
        outdated = matrix.outdated(_head(department, matrix))
    if outdated:
        replacement = _build(department)
        with _locks[department]:
            _matrices[department] = replacement


def _keep_current() -> None:
    warm_up()
    while True:
        try:
            for department in Department.objects.values_list("id", flat=True):
                refresh(department)
        except Error as error:
            log.warning("Matrices cannot catch up: %s", type(error).__name__)
            connection.close()
        time.sleep(IDLE_SECONDS)


def _catch_up(department: UUID, matrix: LiveMatrix, patient: bool) -> bool:
    """False if the matrix must be built afresh."""

    def will_do(head: Head) -> bool:
        rebuild_now = patient or matrix.photos <= QUICK_REBUILD
        return not (matrix.unusable(head) or (rebuild_now and matrix.outdated(head)))

    # Most events are witnesses' and change no row, so one query usually settles it.
    head = _head(department, matrix)
    if will_do(head) and head.rows_changed:
        with snapshot():
            head = _head(department, matrix)
            if will_do(head):
                _load(department, matrix, head)
    if will_do(head):
        matrix.position, matrix.hash = head.position, head.hash
    return will_do(head)


def _build(department: UUID) -> LiveMatrix:
    with snapshot():
        head = _head(department, None)
        matrix = LiveMatrix(
            Gallery(queries.model_named(department, head.model, width=head.width)), head
        )
        _load(department, matrix, head)
    matrix.position, matrix.hash = head.position, head.hash
    return matrix


def _load(department: UUID, matrix: LiveMatrix, head: Head) -> None:
    row = Department.objects.get(id=department)
    # A photo's key is the position of the event that added it.
    if matrix.photos and (erased := erased_by(erasures(department, after=matrix.position))):
        matrix.gallery.forget(erased)
    for photos, codings in matrix_rows.changed_since(row, matrix.position, width=head.width):
        sighted = matrix.gallery.model.predictions and head.predictor
        matrix.predictor = head.predictor if sighted else ""
        predicted = codes_of(row, photos.key, width=head.width) if sighted else None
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
