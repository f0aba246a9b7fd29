"""Which cases and people a set of record ids stands for."""

from collections.abc import Collection, Iterable
from functools import cache
from uuid import UUID

from django.db.models import Model

from ledger.models import Envelope
from ledger.postgres import query
from mugshots.bulk_sql.lookups import Among, uuid_array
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
    sources = (
        (kind, path, {*ids, *linked} if kind in _NAMING else ids) for kind, path in _CASE_OF.items()
    )
    return _owners(department, sources)


def people_of(department: UUID, ids: Collection[UUID]) -> set[UUID]:
    return _owners(department, ((kind, path, ids) for kind, path in _PERSON_OF.items()))


def subjects_of(department: UUID, ids: Collection[UUID]) -> set[UUID]:
    """What the events, and the pairs of likely duplicates, among these are about."""
    sources = ((Envelope, "stream"), (Duplicate, "first"), (Duplicate, "second"))
    return _owners(department, ((kind, path, ids) for kind, path in sources))


def _owners(
    department: UUID, sources: Iterable[tuple[type[Model], str, Collection[UUID]]]
) -> set[UUID]:
    """What the field at each path holds, for the records of that kind with those ids."""
    statements, terms = [], list[object]()
    for kind, path, ids in sources:
        if ids:
            statements.append(_statement(kind, path))
            terms += [uuid_array(ids), department]
    rows = query(" UNION ".join(statements), *terms) if statements else []
    return {id for (id,) in rows if id}


@cache
def _statement(kind: type[Model], path: str) -> str:
    """Built once, because every staff request runs a dozen of these."""
    owner = {"chain" if kind is Envelope else "department": UUID(int=0)}
    records = kind._base_manager.filter(Among("id", ())).filter(**owner)
    return records.order_by().values_list(path).query.sql_with_params()[0]
