"""Reading chains. `benchmarks.speed` times the two SQL readers: a search by day, and a replay."""

import itertools
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime
from typing import Any
from uuid import UUID

import psycopg
from django.db import connection
from django.db.models import QuerySet
from psycopg.rows import dict_row

from ledger.events import PayloadsErased
from ledger.models import Chain, Envelope, Payload, restated
from ledger.postgres import prepared
from ledger.registry import Event, Record

BATCH = 2000


def events(chain: UUID) -> QuerySet[Envelope]:
    return Envelope.objects.filter(chain=chain).select_related("payload").order_by("position")


def history(chain: UUID, streams: Collection[UUID]) -> QuerySet[Envelope]:
    return events(chain).filter(stream__in=streams)


def erasures(chain: UUID, *, after: int = 0) -> QuerySet[Envelope]:
    """The warrants for missing payloads that come later than that position."""
    return events(chain).filter(
        type=PayloadsErased.event_type, position__gt=after, payload__isnull=False
    )


def erased_by(warrants: Iterable[Envelope]) -> set[int]:
    """The positions that they list."""
    return {
        position
        for warrant in warrants
        for position in PayloadsErased.model_validate_json(warrant.payload.text).positions
    }


def key_of(chain: UUID, stream: UUID) -> int | None:
    """The position of the event that created a record. Unlike its row, this outlives an erasure."""
    first = Envelope.objects.filter(stream=stream, chain=chain, version=1)
    return first.values_list("position", flat=True).first()


def first_recorded_from(chain: UUID, moment: datetime) -> int:
    """The position of the first event recorded at or after then, or the one past the chain's end.

    Events are recorded in order, so bisecting spares every append an index on the time.
    """

    def recorded_at(position: int) -> datetime:
        at = "SELECT recorded_at FROM ledger_event WHERE chain = %s AND position = %s"
        return prepared(at, chain, position)[0][0]

    positions = range(1, Chain.objects.get(id=chain).position + 1)
    return bisect_left(positions, moment, key=recorded_at) + 1


def rows_in_batches(chain: UUID, columns: str) -> Iterator[list[dict[str, Any]]]:
    """The whole chain in order and in flat memory, as bare columns of envelope and payload."""
    connection.ensure_connection()
    statement = (
        f"SELECT position, {columns} FROM ledger_event"
        " LEFT JOIN LATERAL (SELECT * FROM ledger_payload WHERE event_id = id OFFSET 0) p ON true"
        " WHERE ledger_event.chain = %s AND position > %s ORDER BY position LIMIT %s"
    )
    after = 0
    with psycopg.Cursor(connection.connection, row_factory=dict_row) as cursor:
        while batch := cursor.execute(statement, [chain, after, BATCH], binary=True).fetchall():
            yield batch
            after = batch[-1]["position"]


def records_holding(
    chain: UUID,
    types: Collection[str],
    likely: Callable[[str], bool],
    streams: QuerySet | None = None,
) -> Iterator[tuple[Envelope, Record[Event]]]:
    """Events of these types whose stored text passes a quick test. Restated ones count."""
    stored = Payload.objects.filter(event__chain=chain, event__type__in=types)
    if streams is not None:
        stored = stored.filter(event__stream__in=streams)
    texts = itertools.chain(
        stored.values_list("event__position", "text").iterator(BATCH), restated(chain).items()
    )
    positions = [position for position, text in texts if likely(text)]
    for envelope in events(chain).filter(position__in=positions, type__in=types):
        if record := envelope.record():
            yield envelope, record
