"""Reading chains."""

from collections.abc import Collection, Iterator
from uuid import UUID

from django.db.models import QuerySet

from ledger.models import Envelope

BATCH = 2000


def events(chain: UUID) -> QuerySet[Envelope]:
    return Envelope.objects.filter(chain=chain).select_related("payload").order_by("position")


def history(chain: UUID, streams: Collection[UUID]) -> QuerySet[Envelope]:
    return events(chain).filter(stream__in=streams)


def in_batches(chain: UUID) -> Iterator[list[Envelope]]:
    """The whole chain in order, in flat memory."""
    batch = list(events(chain)[:BATCH])
    while batch:
        yield batch
        batch = list(events(chain).filter(position__gt=batch[-1].position)[:BATCH])
