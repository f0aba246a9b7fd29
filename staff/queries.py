from django.db.models import QuerySet

from accounts.acts import Act
from ledger.models import Envelope
from mugshots.queries import without_sealed
from witnesses.queries.access import without_hidden


def audit_log(act: Act, events: QuerySet[Envelope]) -> QuerySet[Envelope]:
    """Those of the department's events that this user may read."""
    return without_hidden(act, without_sealed(events.filter(chain=act.department.id)))
