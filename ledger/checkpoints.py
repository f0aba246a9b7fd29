"""Signed chain heads, kept outside the database, which expose a rewritten or shortened chain."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from uuid import UUID

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from django.conf import settings

from ledger.files import write_durably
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


class Verification(Value):
    """The last verification of the whole installation."""

    at: datetime
    ok: bool


class CheckpointExport(Value):
    public_key: str
    checkpoints: list[Checkpoint]


def signing_key() -> Ed25519PrivateKey:
    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(settings.LEDGER_SIGNING_KEY))


def has_key() -> bool:
    try:
        signing_key()
    except ValueError:
        return False
    return True


def key_fits() -> bool:
    """Whether it signed any of the checkpoints that there are."""
    return not any(_paths()) or any(map(_read, _paths()))


def sign(head: Chain, *, at: datetime) -> Checkpoint:
    """Sign and store a committed head. A position signed once is never signed again."""
    path = Path(settings.LEDGER_CHECKPOINTS, str(head.id), f"{head.position}.json")
    if not path.exists():
        bare = Checkpoint(chain=head.id, position=head.position, hash=head.hash.hex(), signed_at=at)
        signed = bare.model_copy(update={"signature": signing_key().sign(bare.message()).hex()})
        _write(path, signed)
    return Checkpoint.model_validate_json(path.read_bytes())


def sign_all(*, at: datetime) -> list[Checkpoint]:
    return [sign(head, at=at) for head in Chain.objects.order_by("id")]


def stored() -> dict[UUID, dict[int, Checkpoint | None]]:
    """Every checkpoint by chain and position. None stands for one that is unreadable or forged."""
    found: dict[UUID, dict[int, Checkpoint | None]] = {}
    for path in _paths():
        found.setdefault(UUID(path.parent.name), {})[int(path.stem)] = _read(path)
    return found


def latest(chain: UUID) -> tuple[int, Checkpoint | None] | None:
    paths = Path(settings.LEDGER_CHECKPOINTS, str(chain)).glob("[0-9]*.json")
    path = max(paths, key=lambda path: int(path.stem), default=None)
    return (int(path.stem), _read(path)) if path else None


def note_verdict(verdict: Verification) -> None:
    _write(Path(settings.LEDGER_CHECKPOINTS, "verdict.json"), verdict)


def last_verdict() -> Verification | None:
    path = Path(settings.LEDGER_CHECKPOINTS, "verdict.json")
    return Verification.model_validate_json(path.read_bytes()) if path.exists() else None


def _paths() -> Iterator[Path]:
    return Path(settings.LEDGER_CHECKPOINTS).glob("????????-*/[0-9]*.json")


def _read(path: Path) -> Checkpoint | None:
    try:
        checkpoint = Checkpoint.model_validate_json(path.read_bytes())
    except ValueError:
        return None
    return checkpoint if checkpoint.signed_by(signing_key().public_key()) else None


def _write(path: Path, value: Value) -> None:
    write_durably(path, [value.model_dump_json().encode()])
