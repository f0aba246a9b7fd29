"""Signed chain heads, kept outside the database, which expose a rewritten or shortened chain."""

import os
import tempfile
from datetime import datetime
from pathlib import Path
from uuid import UUID

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from django.conf import settings

from ledger.models import Chain
from ledger.registry import Value


class Checkpoint(Value):
    chain: UUID
    position: int
    hash: str
    signed_at: datetime
    signature: str = ""

    def message(self) -> bytes:
        when = self.signed_at.isoformat()
        return f"mugbook checkpoint {self.chain} {self.position} {self.hash} {when}".encode()

    def signed_by(self, key: Ed25519PublicKey) -> bool:
        try:
            key.verify(bytes.fromhex(self.signature), self.message())
        except (InvalidSignature, ValueError):
            return False
        return True


def signing_key() -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(settings.LEDGER_SIGNING_KEY))


def sign(head: Chain, *, at: datetime) -> Checkpoint:
    """Sign and store a committed head. A position signed once is never signed again."""
    path = Path(settings.LEDGER_CHECKPOINTS, str(head.id), f"{head.position}.json")
    if not path.exists():
        bare = Checkpoint(chain=head.id, position=head.position, hash=head.hash.hex(), signed_at=at)
        signed = bare.model_copy(update={"signature": signing_key().sign(bare.message()).hex()})
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
            draft.write(signed.model_dump_json())
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).rename(path)
    return Checkpoint.model_validate_json(path.read_bytes())


def sign_all(*, at: datetime) -> list[Checkpoint]:
    return [sign(head, at=at) for head in Chain.objects.order_by("id")]


def stored() -> dict[UUID, dict[int, Checkpoint | None]]:
    """Every checkpoint by chain and position. None stands for one that is unreadable or forged."""
    key = signing_key().public_key()
    found: dict[UUID, dict[int, Checkpoint | None]] = {}
    for path in Path(settings.LEDGER_CHECKPOINTS).glob("????????-*/[0-9]*.json"):
        try:
            checkpoint = Checkpoint.model_validate_json(path.read_bytes())
        except ValueError:
            checkpoint = None
        sound = checkpoint if checkpoint and checkpoint.signed_by(key) else None
        found.setdefault(UUID(path.parent.name), {})[int(path.stem)] = sound
    return found
