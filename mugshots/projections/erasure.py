from django.db.models import Q
from django.db.models.functions import Coalesce

from ledger.events import PayloadsErased
from ledger.registry import Record, projects
from mugshots.bulk_sql import coverage
from mugshots.models import Booking, Coding, Duplicate, Offender, Photo
from mugshots.projections.raters import retallied
from mugshots.projections.records import reseal
from mugshots.search import index


@projects(PayloadsErased)
def payloads_erased(record: Record[PayloadsErased]) -> None:
    """A replay never creates these rows, so the live tables must lose them too."""
    erased = Q(department=record.chain, id__in=record.event.streams)
    holders = set(Booking.with_sealed.filter(erased).values_list("offender", flat=True))
    people = Offender.with_sealed.filter(erased).values_list(Coalesce("merged_into", "id"))
    indexed = holders | {holder for (holder,) in people}
    photos = list(Photo.with_sealed.filter(erased).values_list("id", flat=True))
    coverage.forget(photos)
    with retallied(photos):
        for model in (Duplicate, Coding, Photo, Booking, Offender):
            model._base_manager.filter(erased).delete()
    reseal(holders)
    index.refresh(record.chain, indexed)
