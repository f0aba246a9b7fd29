"""Checking that no event was changed, removed or added out of turn."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from django.utils import timezone

from ledger import checkpoints, hashing, queries
from ledger.checkpoints import Checkpoint
from ledger.events import ChainOpened
from ledger.models import INSTALLATION, Chain, Envelope
from ledger.postgres import snapshot

# Ids as text, which is how they are hashed.
_COLUMNS = """
    chain::text AS chain, stream::text, version, type, schema, actor::text, occurred_at,
    recorded_at, request_id::text, idempotency_key, request_digest, payload_digest,
    previous_hash, hash, salt, text
"""


class Broken(Exception):
    def __init__(self, chain: UUID, position: int, problem: str) -> None:
        super().__init__(f"Chain {chain} is broken at position {position}: {problem}.")
        self.chain, self.position, self.problem = chain, position, problem


def verify(exported: Iterable[Checkpoint] = ()) -> int:
    """The number of events in all chains. Raises Broken at the first bad one."""
    # Read before the snapshot, so that none is newer than what the snapshot sees.
    signed = checkpoints.stored()
    for checkpoint in exported:
        sound = checkpoint.signed_by(checkpoints.signing_key().public_key())
        signed.setdefault(checkpoint.chain, {})[checkpoint.position] = checkpoint if sound else None
    with snapshot():
        heads = Chain.objects.in_bulk()
        opened = Envelope.objects.filter(chain=INSTALLATION, type=ChainOpened.event_type)
        chains = {
            *heads,
            *signed,
            *opened.values_list("stream", flat=True),
            *Envelope.objects.values_list("chain", flat=True).distinct(),
        }
        return sum(
            _verify_chain(chain, heads.get(chain), signed.get(chain, {}))
            for chain in sorted(chains)
        )


def verify_and_note(exported: Iterable[Checkpoint] = ()) -> int:
    """As `verify`, leaving the verdict for the health page and the metrics."""
    at = timezone.now()
    try:
        events = verify(exported)
    except Broken:
        checkpoints.note_verdict(checkpoints.Verification(at=at, ok=False))
        raise
    checkpoints.note_verdict(checkpoints.Verification(at=at, ok=True))
    return events


def _verify_chain(chain: UUID, head: Chain | None, signed: Mapping[int, Checkpoint | None]) -> int:
    erased = queries.erased_by(filter(_intact, queries.erasures(chain)))
    position, previous = 0, hashing.GENESIS
    for batch in queries.rows_in_batches(chain, _COLUMNS):
        for envelope in batch:
            position += 1
            if problem := _problem(envelope, position, previous, erased, signed):
                raise Broken(chain, position, problem)
            previous = envelope["hash"]
    if head is None or max([head.position, *signed]) > position:
        raise Broken(chain, position + 1, "the event is missing")
    if (head.position, head.hash) != (position, previous):
        raise Broken(chain, position, "the chain's head does not match its last event")
    return position


def _problem(
    envelope: dict[str, Any],
    position: int,
    previous: bytes,
    erased: set[int],
    signed: Mapping[int, Checkpoint | None],
) -> str | None:
    if envelope["position"] != position:
        return "the event is missing"
    if envelope["hash"] != hashing.envelope_hash(envelope):
        return "the envelope was altered"
    if envelope["previous_hash"] != previous:
        return "the event does not follow the one before it"
    if envelope["text"] is None:
        if position not in erased:
            return "the payload is missing, and no erasure lists it"
    elif position in erased:
        return "the payload should have been erased"
    elif hashing.payload_digest(envelope["salt"], envelope["text"]) != envelope["payload_digest"]:
        return "the payload was altered"
    if position in signed:
        checkpoint = signed[position]
        if checkpoint is None:
            return "the checkpoint's signature is not valid"
        if checkpoint.hash != envelope["hash"].hex():
            return "the chain up to here differs from its signed checkpoint"
    return None


def _intact(envelope: Envelope) -> bool:
    payload = envelope.payload
    return hashing.payload_digest(payload.salt, payload.text) == envelope.payload_digest
