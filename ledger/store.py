"""Appending to a chain. Every write in Mugbook passes through `append`.

It uses prepared SQL and COPY because it runs under the department's lock, where every witness waits
for it. `benchmarks.speed` (the crowd) and `benchmarks.importing` show the gain.
"""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from ledger import hashing
from ledger.events import ChainOpened, PayloadsErased
from ledger.models import INSTALLATION, Chain, Envelope, Payload
from ledger.postgres import copy_rows, prepared, query
from ledger.refusals import Conflict, Stale
from ledger.registry import Event, Record, project


@dataclass(frozen=True)
class Idempotency:
    """Both are opaque. The digest tells a repeat of a request from another under the same key."""

    key: str
    request_digest: str = ""


@dataclass(frozen=True)
class Stamp:
    """Where, by whom and when."""

    chain: UUID
    actor: UUID | None
    at: datetime
    request_id: UUID = field(default_factory=uuid4)
    idempotency: Idempotency | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    stream: UUID
    event: Event
    # The stream's version that the writer saw: 0 for a new stream, None for "whatever it is".
    expected_version: int | None = None


def lock(chain: UUID) -> tuple[int, bytes]:
    """Hold the chain until the transaction ends, and give its head's position and hash.

    Do slow work before taking it.
    """
    assert connection.in_atomic_block
    ((position, hash),) = prepared(
        "SELECT position, hash FROM ledger_chain WHERE id = %s FOR UPDATE", chain
    )
    return position, hash


@transaction.atomic
def append(stamp: Stamp, entries: Sequence[Entry]) -> list[Record[Event]]:
    """Append and project, all or nothing. A repeat of a keyed request appends nothing."""
    position, hash = lock(stamp.chain)
    if not entries or recall(stamp):
        return []
    versions = versions_of(stamp.chain, {entry.stream for entry in entries})
    recorded_at = timezone.now()
    keyed = stamp.idempotency
    records, envelopes, payloads = [], [], []
    for entry in entries:
        version = versions.get(entry.stream, 0)
        if entry.expected_version not in (None, version):
            raise Stale
        versions[entry.stream] = version = version + 1
        position += 1
        salt, text = secrets.token_bytes(16), entry.event.model_dump_json()
        envelope: dict[str, Any] = {
            "id": hashing.event_id(stamp.chain, position),
            "chain": stamp.chain,
            "position": position,
            "stream": entry.stream,
            "version": version,
            "type": entry.event.event_type,
            "schema": entry.event.event_schema,
            "actor": stamp.actor,
            "occurred_at": stamp.at,
            "recorded_at": recorded_at,
            "request_id": stamp.request_id,
            "idempotency_key": keyed and keyed.key,
            "request_digest": keyed and keyed.request_digest,
            "payload_digest": hashing.payload_digest(salt, text),
            "previous_hash": hash,
        }
        hash = envelope["hash"] = hashing.envelope_hash(envelope)
        keyed = None
        envelopes.append(envelope)
        payloads.append({"event_id": envelope["id"], "salt": salt, "text": text})
        records.append(
            Record(stamp.chain, position, entry.stream, version, stamp.actor, stamp.at, entry.event)
        )
    copy_rows(Envelope, envelopes)
    copy_rows(Payload, payloads)
    advance = "UPDATE ledger_chain SET position = %s, hash = %s WHERE id = %s"
    prepared(advance, position, hash, stamp.chain)
    project(records)
    return records


def recall(stamp: Stamp) -> UUID | None:
    """The stream that this very request first wrote to, if it has been carried out already."""
    if stamp.idempotency is None:
        return None
    earlier = (
        "SELECT stream, request_digest FROM ledger_event WHERE chain = %s AND idempotency_key = %s"
    )
    for stream, digest in prepared(earlier, stamp.chain, stamp.idempotency.key):
        if digest != stamp.idempotency.request_digest:
            raise Conflict(
                "This was already submitted once, with different contents. "
                "The first submission stands, and nothing was changed."
            )
        return stream
    return None


def versions_of(chain: UUID, streams: Collection[UUID]) -> dict[UUID, int]:
    """Of those streams that exist."""
    # One index probe a stream, whatever the planner believes about a fast-growing table.
    each = f"SELECT wanted, {version_sql('wanted', '%s')} FROM unnest(%s::uuid[]) wanted"
    if len(streams) == 1:
        found = [(stream, version_of(chain, stream)) for stream in streams]
    else:
        found = query(each, chain, list(streams))
    return {stream: version for stream, version in found if version}


def version_of(chain: UUID, stream: UUID) -> int:
    ((version,),) = prepared(f"SELECT {version_sql('%s', '%s')}", stream, chain)
    return int(version)


def version_sql(stream: str, chain: str) -> str:
    """An expression for a stream's version, which is 0 before its first event."""
    return (
        f"coalesce((SELECT version FROM ledger_event WHERE stream = {stream} AND chain = {chain}"
        " ORDER BY version DESC LIMIT 1), 0)"
    )


@transaction.atomic
def open_chain(chain: UUID, *, at: datetime) -> None:
    Chain.objects.bulk_create(
        [Chain(id=id, position=0, hash=hashing.GENESIS) for id in (INSTALLATION, chain)],
        ignore_conflicts=True,
    )
    append(Stamp(INSTALLATION, None, at), [Entry(chain, ChainOpened(), expected_version=0)])


@transaction.atomic
def erase(
    stamp: Stamp, streams: Collection[UUID], *, order: str, also: Collection[int] = ()
) -> None:
    """Destroy for good the payloads of these streams, and of the events at the positions `also`.

    Their envelopes stay, so the chain still verifies.
    """
    lock(stamp.chain)
    wanted = Q(event__stream__in=streams) | Q(event__position__in=also)
    payloads = Payload.objects.filter(wanted, event__chain=stamp.chain)
    positions = tuple(sorted(payloads.values_list("event__position", flat=True)))
    warrant = PayloadsErased(order=order, streams=tuple(sorted(streams)), positions=positions)
    if append(stamp, [Entry(uuid4(), warrant, expected_version=0)]):
        delete_payloads(stamp.chain, positions)


def delete_payloads(chain: UUID, positions: Collection[int]) -> None:
    """By primary key, which needs no statistics to be quick. An erasure event must list them."""
    Payload.objects.filter(pk__in=[hashing.event_id(chain, each) for each in positions]).delete()
