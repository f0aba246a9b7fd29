"""The signed record of expungements, kept outside the database so that it outlives a restore.

It holds opaque ids and keyed hashes. Each entry's signature also covers the one before it.
"""

import hmac
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Literal
from uuid import UUID

from cryptography.exceptions import InvalidSignature
from django.conf import settings
from django.utils.crypto import salted_hmac

from ledger.checkpoints import signing_key
from ledger.files import write_durably
from ledger.refusals import Conflict
from ledger.registry import Value
from mugshots.core import keys

Kind = Literal["booking", "person", "file"]


class Entry(Value):
    department: UUID
    reference: str
    at: datetime
    records: tuple[UUID, ...]
    hashes: tuple[str, ...]
    signature: str = ""

    def message(self, previous: str) -> bytes:
        return f"mugbook journal {previous} {self.model_dump_json(exclude={'signature'})}".encode()


@dataclass(frozen=True)
class Barred:
    """What must not come back, each with the day on which it was expunged."""

    department: UUID
    days: dict[str, date]

    def holds(self, kind: Kind, text: str) -> date | None:
        return self.days.get(keyed(self.department, kind, text)) if self.days and text else None

    def booking(self, number: str, person_id: str, booked_on: date | None) -> bool:
        """An arrest after the order is a new matter, even for a person expunged whole."""
        day = self.holds("person", person_id)
        return bool(self.holds("booking", number) or (day and (booked_on or day) <= day))


def keyed(department: UUID, kind: Kind, text: str) -> str:
    message = f"{department} {kind} {keys.identifier(text)}"
    return hmac.digest(_key(settings.LEDGER_SIGNING_KEY), message.encode(), "sha256").hex()


def home() -> Path:
    return Path(settings.HOME, "journal")


def read(department: UUID, folder: Path | None = None) -> list[Entry]:
    path = (folder or home()) / f"{department}.jsonl"
    return list(_verified(path.read_bytes(), settings.LEDGER_SIGNING_KEY)) if path.exists() else []


def barred(department: UUID) -> Barred:
    days = {each: entry.at.date() for entry in read(department) for each in entry.hashes}
    return Barred(department, days)


def add(department: UUID, entries: Iterable[Entry]) -> None:
    """Call it under the department's lock. An entry that is there already is left out."""
    written = read(department)
    known = {entry.message("") for entry in written}
    for entry in entries:
        if entry.message("") not in known:
            signature = signing_key().sign(entry.message(written[-1].signature if written else ""))
            written.append(entry.model_copy(update={"signature": signature.hex()}))
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    lines = (f"{entry.model_dump_json()}\n".encode() for entry in written)
    write_durably(home() / f"{department}.jsonl", lines)


@lru_cache(1)
def _key(secret: str) -> bytes:
    return salted_hmac("expungement journal", "key", secret, algorithm="sha256").digest()


@lru_cache(8)
def _verified(text: bytes, secret: str) -> tuple[Entry, ...]:
    """Cached by content and key, since an import asks again for every batch."""
    key, entries = signing_key().public_key(), list[Entry]()
    for number, line in enumerate(text.splitlines(), start=1):
        try:
            entry = Entry.model_validate_json(line)
            previous = entries[-1].signature if entries else ""
            key.verify(bytes.fromhex(entry.signature), entry.message(previous))
        except (ValueError, InvalidSignature) as error:
            raise Conflict(
                f"The expungement journal fails its signature at line {number}. "
                "Put back an intact copy before adding or restoring records."
            ) from error
        entries.append(entry)
    return tuple(entries)
