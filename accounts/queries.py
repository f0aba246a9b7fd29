from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet

from accounts import actors
from accounts.models import Department, User
from accounts.roles import Role
from ledger.models import Envelope
from ledger.refusals import NotFound


@dataclass(frozen=True)
class HistoryEntry:
    position: int
    at: datetime
    who: str
    type: str
    sentence: str


def department_named(slug: str) -> Department:
    department = Department.objects.filter(slug=slug).first()
    if department is None:
        raise NotFound(f"There is no department “{slug}”.")
    return department


def administrators(department: Department) -> QuerySet[User]:
    active = User.objects.filter(department=department, is_active=True)
    return active.filter(roles__contains=[Role.ADMINISTRATOR])


def history_entries(department: Department, envelopes: Iterable[Envelope]) -> list[HistoryEntry]:
    """Events as sentences, with who acted."""
    envelopes = list(envelopes)
    ids = {envelope.actor for envelope in envelopes}
    staff = User.objects.filter(department=department, id__in=ids - {None}).in_bulk()

    def who(envelope: Envelope) -> str:
        return str(staff.get(envelope.actor) or actors.name_of(envelope.actor))

    return [
        HistoryEntry(e.position, e.occurred_at, who(e), e.type, e.sentence()) for e in envelopes
    ]
