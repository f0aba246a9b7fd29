"""Which cases and people a set of record ids stands for."""

from collections.abc import Collection, Iterable
from uuid import UUID

from django.db.models import Model, QuerySet

from ledger.models import Envelope
from mugshots.bulk_sql.lookups import Among
from mugshots.models import Booking, Duplicate, Offender, Photo
from witnesses.models import Assignment, Case, Override, Perpetrator, Showing, Suspect
from witnesses.queries.access import STREAMED

_CASE_OF: dict[type[Model], str] = {
    # An assignment's id is all that a blind officer's own pages hold.
    **{kind: "case" for kind in (Perpetrator, *STREAMED) if kind is not Assignment},
    Case: "id",
    Showing: "session__case",
}
_PERSON_OF: dict[type[Model], str] = {
    Offender: "id",
    Booking: "offender",
    Photo: "booking__offender",
    Showing: "offender",
}
# A link to one of these comes with the suspect's name or photo. A link to a case does not.
_NAMING = (Suspect, Override)


def cases_of(department: UUID, ids: Collection[UUID], linked: Collection[UUID] = ()) -> set[UUID]:
    """`linked` are records that a page only links to."""
    return _union(
        _owners(department, {*ids, *linked} if kind in _NAMING else ids, kind, path)
        for kind, path in _CASE_OF.items()
        if ids or (linked and kind in _NAMING)
    )


def people_of(department: UUID, ids: Collection[UUID]) -> set[UUID]:
    return _union(_owners(department, ids, kind, path) for kind, path in _PERSON_OF.items())


def subjects_of(department: UUID, ids: Collection[UUID]) -> set[UUID]:
    """What the events, and the pairs of likely duplicates, among these are about."""
    events = Envelope.objects.filter(chain=department, id__in=ids).values_list("stream")
    pairs = Duplicate.objects.filter(department=department, id__in=ids)
    return _union([events, pairs.values_list("first"), pairs.values_list("second")])


def _owners(department: UUID, ids: Collection[UUID], kind: type[Model], path: str) -> QuerySet:
    return kind._base_manager.filter(Among("id", ids), department=department).values_list(path)


def _union(queries: Iterable[QuerySet]) -> set[UUID]:
    found = [each.order_by() for each in queries]
    return {id for (id,) in found[0].union(*found[1:]) if id} if found else set()
