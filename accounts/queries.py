from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from accounts.acts import Act
from accounts.models import Department, User
from ledger.models import Envelope
from ledger.refusals import NotFound


@dataclass(frozen=True)
class Happening:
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


# Apps add to this: each gives the ids of streams that the acting user must not read, such as
# those of a restricted case or a sealed booking.
CONCEALERS: list[Callable[[Act], Iterable[UUID]]] = []


def unconcealed(act: Act, events: QuerySet[Envelope]) -> QuerySet[Envelope]:
    for concealed in CONCEALERS:
        events = events.exclude(stream__in=concealed(act))
    return events


def tell(department: Department, envelopes: Iterable[Envelope]) -> list[Happening]:
    """Events as sentences, with who acted."""
    envelopes = list(envelopes)
    actors = {envelope.actor for envelope in envelopes}
    staff = User.objects.filter(department=department, id__in=actors - {None}).in_bulk()

    def who(envelope: Envelope) -> str:
        return str(staff.get(envelope.actor, "The witness")) if envelope.actor else "Mugbook"

    return [Happening(e.position, e.occurred_at, who(e), e.type, e.sentence()) for e in envelopes]
