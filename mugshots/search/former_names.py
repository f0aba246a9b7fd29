"""Writing `Offender.former_names`."""

from collections.abc import Collection
from uuid import UUID

from mugshots.bulk_sql.lookups import fetch_values
from mugshots.core.names import full_name
from mugshots.history.versions import Versions, changes_to
from mugshots.models import Offender


def refresh(department: UUID, offenders: Collection[UUID]) -> None:
    """From the whole history, because an order takes names out of earlier events.

    A correction follows each such restatement, so a replay ends with the same names.
    """
    changes = changes_to(department, offenders)
    columns = ("id", "surname", "given_names", "former_names")
    for row in fetch_values(Offender, "id", offenders, columns):
        ever = (full_name(v.surname, v.given_names) for v in Versions.of([changes[row.id]]).people)
        now = full_name(row.surname, row.given_names)
        names = [name for name in dict.fromkeys(ever) if name and name != now]
        if names != row.former_names:
            Offender.with_sealed.filter(id=row.id).update(former_names=names)
