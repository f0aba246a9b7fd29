"""The hashes that tie an event to its payload and to the event before it."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import lru_cache
from hashlib import sha256
from typing import Any
from uuid import UUID

GENESIS = bytes(32)


def event_id(chain: UUID, position: int) -> UUID:
    """Half the chain's id, then the position: known before the insert, and cheap to index."""
    return UUID(bytes=chain.bytes[:8] + position.to_bytes(8))


def payload_digest(salt: bytes, text: str) -> bytes:
    """Salted, so that an erased payload cannot be confirmed by guessing it."""
    return sha256(salt + text.encode()).digest()


def envelope_hash(envelope: Mapping[str, Any]) -> bytes:
    """SHA-256 of the envelope's fields as one compact JSON array, in this order."""
    fields = [
        str(envelope["chain"]),
        envelope["position"],
        str(envelope["stream"]),
        envelope["version"],
        envelope["type"],
        envelope["schema"],
        envelope["actor"] and str(envelope["actor"]),
        _instant(envelope["occurred_at"]),
        _instant(envelope["recorded_at"]),
        str(envelope["request_id"]),
        envelope["idempotency_key"],
        envelope["request_digest"],
        envelope["payload_digest"].hex(),
        envelope["previous_hash"].hex(),
    ]
    return sha256(_compact(fields).encode()).digest()


@lru_cache(4)
def _instant(moment: datetime) -> str:
    """Cached, since thousands of an import's events share one."""
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


_compact = json.JSONEncoder(separators=(",", ":")).encode
