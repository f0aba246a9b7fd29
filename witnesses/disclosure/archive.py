"""A pack's ZIP file: writing it, and verifying it with nothing but a public key.

The manifest's signature covers each file. A second one, which is the ZIP's comment, covers every
byte before it, so that not even a header can change unnoticed.
"""

import json
from collections.abc import Mapping
from datetime import datetime
from hashlib import sha256
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from ledger import hashing
from ledger.checkpoints import Checkpoint
from ledger.models import Envelope
from ledger.refusals import Invalid

FORMAT = "mugbook disclosure pack 1"
REPORT, EVENTS, MANIFEST, SIGNATURE = "report.pdf", "events.jsonl", "manifest.json", "manifest.sig"
_SEAL = 128
_DIGESTS = ("payload_digest", "previous_hash", "hash")
_TIMES = ("occurred_at", "recorded_at")


def event_line(envelope: Envelope, *, withhold: bool) -> str:
    """Enough to recompute the event's hash, which still holds without the payload."""
    line = {f.name: getattr(envelope, f.name) for f in Envelope._meta.concrete_fields}
    line |= {name: bytes(line[name]).hex() for name in _DIGESTS}
    line |= {name: line[name].isoformat() for name in _TIMES}
    if hasattr(envelope, "payload") and not withhold:
        line |= {"salt": bytes(envelope.payload.salt).hex(), "payload": envelope.payload.text}
    return json.dumps(line, default=str, ensure_ascii=False) + "\n"


def write(
    files: Mapping[str, bytes], facts: Mapping[str, Any], key: Ed25519PrivateKey, at: datetime
) -> bytes:
    hashes = {name: sha256(content).hexdigest() for name, content in files.items()}
    manifest = json.dumps({"format": FORMAT, **facts, "files": hashes}, indent=2).encode()
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in {MANIFEST: manifest, SIGNATURE: key.sign(manifest), **files}.items():
            entry = ZipInfo(name, at.timetuple()[:6])
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, ZIP_STORED if name.endswith(".jpg") else ZIP_DEFLATED)
        archive.comment = bytes(_SEAL)
    body = buffer.getvalue()[:-_SEAL]
    return body + key.sign(_sealed(body)).hex().encode()


def verify(pack: bytes, key: Ed25519PublicKey) -> dict[str, Any]:
    """The manifest of a sound pack. Nothing is unpacked before the whole file's signature holds."""
    body, seal = pack[:-_SEAL], pack[-_SEAL:]
    try:
        signature = bytes.fromhex(seal.decode())
        if signature.hex().encode() != seal:
            raise InvalidSignature
        key.verify(signature, _sealed(body))
        with ZipFile(BytesIO(pack)) as archive:
            files = {name: archive.read(name) for name in archive.namelist()}
        key.verify(files.pop(SIGNATURE), files[MANIFEST])
    except (InvalidSignature, ValueError) as error:
        raise Invalid(
            "The signature does not hold: the file was changed, is not a disclosure pack, "
            "or was signed with another key."
        ) from error
    manifest = json.loads(files.pop(MANIFEST))
    if manifest["files"] != {name: sha256(content).hexdigest() for name, content in files.items()}:
        raise Invalid("The files differ from the manifest.")
    if not Checkpoint(**manifest["checkpoint"]).signed_by(key):
        raise Invalid("The checkpoint's signature does not hold.")
    for line in files[EVENTS].splitlines():
        _check_event(json.loads(line))
    return manifest


def _sealed(body: bytes) -> bytes:
    return f"{FORMAT} {sha256(body).hexdigest()}".encode()


def _check_event(line: dict[str, Any]) -> None:
    event = line | {name: bytes.fromhex(line[name]) for name in _DIGESTS}
    event |= {name: datetime.fromisoformat(line[name]) for name in _TIMES}
    digest = event["payload_digest"]
    if "payload" in line:
        digest = hashing.payload_digest(bytes.fromhex(line["salt"]), line["payload"])
    if (digest, hashing.envelope_hash(event)) != (event["payload_digest"], event["hash"]):
        raise Invalid(f"Event {line['position']} does not match its hash.")
