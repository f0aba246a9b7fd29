"""The signed record of orders, kept outside the database so that it outlives a restore.

It holds opaque ids and keyed hashes. Each entry's signature also covers the one before it.
"""

import hmac
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cache, lru_cache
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
Action = Literal["expunged", "held", "sealed", "unsealed"]


class Entry(Value):
    department: UUID
    reference: str
    at: datetime
    records: tuple[UUID, ...]
    hashes: tuple[str, ...]
    action: Action = "expunged"
    # For all but an expungement: the order's own id, and the offender or booking that it names.
    order: UUID | None = None
    subject: UUID | None = None
    # What another app needs to redact case text again: offsets, never words.
    redaction: str = ""
    signature: str = ""

    def message(self, previous: str) -> bytes:
        # Without defaults, so that a field added later leaves earlier signatures good.
        text = self.model_dump_json(exclude={"signature"}, exclude_defaults=True)
        return f"mugbook journal {previous} {text}".encode()


@dataclass(frozen=True)
class Barred:
    """What must not come back, and what may come back only sealed. Both go by keyed hash."""

    department: UUID
    expunged_on: dict[str, date] = field(default_factory=dict)
    sealed_under: dict[str, str] = field(default_factory=dict)
    held_under: dict[str, str] = field(default_factory=dict)

    def holds(self, kind: Kind, text: str) -> date | None:
        if not (self.expunged_on and text):
            return None
        return self.expunged_on.get(keyed(self.department, kind, text))

    def booking(self, number: str, person_id: str, booked_on: date | None) -> bool:
        """An arrest after the order is a new matter, even for a person expunged whole."""
        day = self.holds("person", person_id)
        return bool(self.holds("booking", number) or (day and (booked_on or day) <= day))

    def sealing(self, number: str) -> str | None:
        """The reference of the order under which the booking with this number stands sealed."""
        if not self.sealed_under:
            return None
        return self.sealed_under.get(keyed(self.department, "booking", number))

    def hold(self, number: str) -> str | None:
        """Likewise, of the order to expunge it that is on legal hold."""
        return self.held_under.get(keyed(self.department, "booking", number))


def keyed(department: UUID, kind: Kind, text: str) -> str:
    message = f"{department} {kind} {keys.identifier(text)}"
    return hmac.digest(_key(settings.LEDGER_SIGNING_KEY), message.encode(), "sha256").hex()


def home() -> Path:
    return Path(settings.HOME, "journal")


def read(department: UUID, folder: Path | None = None) -> list[Entry]:
    return _entries(_text(department, folder), settings.LEDGER_SIGNING_KEY)


def barred(department: UUID) -> Barred:
    return _barred(department, _text(department), settings.LEDGER_SIGNING_KEY)


def add(department: UUID, entries: Iterable[Entry]) -> None:
    """Call it under the department's lock, before the commit, so that no order is left out."""
    written, lines = read(department), _text(department).splitlines()
    previous = written[-1].signature if written else ""
    for entry in entries:
        previous = signing_key().sign(entry.message(previous)).hex()
        signed = entry.model_copy(update={"signature": previous})
        lines.append(signed.model_dump_json(exclude_defaults=True).encode())
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    write_durably(home() / f"{department}.jsonl", (line + b"\n" for line in lines))


def take_in(department: UUID, folder: Path) -> None:
    """Add whatever another copy of the journal has and ours lacks."""
    known = {entry.message("") for entry in read(department)}
    add(department, (entry for entry in read(department, folder) if entry.message("") not in known))


def _text(department: UUID, folder: Path | None = None) -> bytes:
    path = (folder or home()) / f"{department}.jsonl"
    return path.read_bytes() if path.exists() else b""


@lru_cache(1)
def _key(secret: str) -> bytes:
    return salted_hmac("expungement journal", "key", secret, algorithm="sha256").digest()


@lru_cache(8)
def _barred(department: UUID, text: bytes, secret: str) -> Barred:
    """Cached by content and key, since an import asks again for every batch."""
    found = Barred(department)
    for entry in _entries(text, secret):
        for each in entry.hashes:
            if entry.action == "expunged":
                found.expunged_on[each] = entry.at.date()
            elif entry.action == "sealed":
                found.sealed_under[each] = entry.reference
            elif entry.action == "held":
                found.held_under[each] = entry.reference
            else:
                found.sealed_under.pop(each, None)
                found.held_under.pop(each, None)
    return found


def _entries(text: bytes, secret: str) -> list[Entry]:
    entries: list[Entry] = []
    for number, line in enumerate(text.splitlines(), start=1):
        try:
            entries.append(_verified(line, entries[-1].signature if entries else "", secret))
        except (ValueError, InvalidSignature) as error:
            raise Conflict(
                f"The journal of orders fails its signature at line {number}. "
                "Put back an intact copy before adding, sealing or restoring records."
            ) from error
    return entries


@cache
def _verified(line: bytes, previous: str, secret: str) -> Entry:
    """Cached by line and key, so that a new order does not cost a check of every earlier one."""
    entry = Entry.model_validate_json(line)
    signing_key().public_key().verify(bytes.fromhex(entry.signature), entry.message(previous))
    return entry
