"""The signed record of orders, kept outside the database so that it outlives a restore.

It holds opaque ids and keyed hashes. Each entry's signature also covers the one before it.
"""

import hmac
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal
from uuid import UUID
from zoneinfo import ZoneInfo

from cryptography.exceptions import InvalidSignature
from django.conf import settings
from django.utils.crypto import salted_hmac

from accounts.models import Department
from ledger.checkpoints import signing_key
from ledger.files import write_durably
from ledger.refusals import Conflict
from ledger.registry import Value
from mugshots.core import keys
from mugshots.models import Order

Kind = Literal["booking", "person", "file", "name"]
Action = Literal["expunged", "held", "sealed", "unsealed"]


class Damaged(Conflict):
    def __init__(self, how: str) -> None:
        super().__init__(
            f"The journal of orders {how}. No record can be added, sealed or expunged until an "
            "intact copy is put back, or `mugbook repair_journal` is run."
        )


class JournalEntry(Value):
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
    # The order's date, in the department's time zone as a booking's date is.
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

    def file(self, *hashes: str) -> bool:
        return any(self.holds("file", each) for each in hashes)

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


def path_of(department: UUID, folder: Path | None = None) -> Path:
    return (folder or home()) / f"{department}.jsonl"


def read(department: UUID, folder: Path | None = None) -> list[JournalEntry]:
    return list(entries_in(text_of(department, folder)))


def barred(department: UUID) -> Barred:
    """Raises Damaged unless the journal is signed and holds every order that the ledger does."""
    # The ledger first: an order enters the journal before its event is committed.
    newest = newest_order(department)
    zone = Department.objects.values_list("time_zone", flat=True).get(id=department)
    return _barred(department, zone, newest, text_of(department), settings.LEDGER_SIGNING_KEY)


def require_intact(department: UUID) -> None:
    barred(department)


def newest_order(department: UUID) -> int:
    """Its position in the ledger, or 0."""
    orders = Order.objects.filter(department=department).order_by("position")
    return orders.values_list("position", flat=True).last() or 0


def lost_orders(department: UUID, entries: Sequence[JournalEntry], up_to: int) -> list[Order]:
    """Those in the ledger that these entries lack, oldest first."""
    entered = {entry.order for entry in entries}
    expunged = {id for entry in entries if entry.action == "expunged" for id in entry.records}
    orders = Order.objects.filter(department=department, position__lte=up_to)
    return [
        order
        for order in orders.exclude(kind=Order.Kind.DISCLOSED).defer("details").order_by("position")
        if not (order.subject in expunged if order.kind == "expunged" else order.id in entered)
    ]


def add(department: UUID, entries: Iterable[JournalEntry]) -> None:
    """Call it under the department's lock, before the commit, so that no order is left out."""
    write(department, read(department), entries)


def write(department: UUID, signed: Sequence[JournalEntry], new: Iterable[JournalEntry]) -> None:
    entries = list(signed)
    for entry in new:
        signature = signing_key().sign(entry.message(entries[-1].signature if entries else ""))
        entries.append(entry.model_copy(update={"signature": signature.hex()}))
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    lines = (entry.model_dump_json(exclude_defaults=True).encode() + b"\n" for entry in entries)
    write_durably(path_of(department), lines)


def take_in(department: UUID, folder: Path) -> None:
    """Add whatever another copy of the journal has and ours lacks."""
    known = {entry.message("") for entry in read(department)}
    add(department, (entry for entry in read(department, folder) if entry.message("") not in known))


def entries_in(text: bytes) -> Iterator[JournalEntry]:
    """Raises Damaged on reaching a line that is not as it was signed."""
    previous = ""
    for number, line in enumerate(text.splitlines(), start=1):
        try:
            entry = _verified(line, previous, settings.LEDGER_SIGNING_KEY)
        except (ValueError, InvalidSignature) as error:
            raise Damaged(f"fails its signature at line {number}") from error
        previous = entry.signature
        yield entry


def text_of(department: UUID, folder: Path | None = None) -> bytes:
    path = path_of(department, folder)
    return path.read_bytes() if path.exists() else b""


@lru_cache(1)
def _key(secret: str) -> bytes:
    return salted_hmac("expungement journal", "key", secret, algorithm="sha256").digest()


@lru_cache(8)
def _barred(department: UUID, zone: str, newest: int, text: bytes, secret: str) -> Barred:
    """Cached by all that it depends on, since an import asks again for every batch."""
    found, entries = Barred(department), list(entries_in(text))
    if lost := lost_orders(department, entries, newest):
        raise Damaged(f"lacks order {lost[0].reference}" if text else "is missing")
    for entry in entries:
        day = entry.at.astimezone(ZoneInfo(zone)).date()
        for each in entry.hashes:
            if entry.action == "expunged":
                found.expunged_on[each] = max(day, found.expunged_on.get(each, day))
            elif entry.action == "sealed":
                found.sealed_under[each] = entry.reference
            elif entry.action == "held":
                found.held_under[each] = entry.reference
            else:
                found.sealed_under.pop(each, None)
                found.held_under.pop(each, None)
    return found


@cache
def _verified(line: bytes, previous: str, secret: str) -> JournalEntry:
    """Cached by line and key, so that a new order does not cost a check of every earlier one."""
    entry = JournalEntry.model_validate_json(line)
    signing_key().public_key().verify(bytes.fromhex(entry.signature), entry.message(previous))
    return entry
