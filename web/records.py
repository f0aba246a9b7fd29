"""What the admin and the API both need to know about a kind of record."""

from collections.abc import Collection, Iterable
from typing import Any, ClassVar
from uuid import UUID

from django.db.models import QuerySet

from accounts import queries
from accounts.acts import Act
from accounts.models import Access
from accounts.operations import log_access
from ledger.models import Envelope
from ledger.queries import history
from web.requests import act_of, case_named


class RecordMixin:
    # Its list shows people's names, so that opening it is logged as a search.
    lists_people: ClassVar[bool] = False

    def streams(self, record: Any) -> Collection[UUID]:
        """Whose events make up the record's history. Edits go to the first."""
        return [record.pk]

    def person_in(self, record: Any) -> UUID | None:
        """The offender whose record this is. Opening it is then logged."""
        return None

    def readable(self, act: Act, events: QuerySet[Envelope]) -> QuerySet[Envelope]:
        """Those of a record's own events that this user may see in its history."""
        return events

    def history_entries(
        self, act: Act, envelopes: Iterable[Envelope]
    ) -> list[queries.HistoryEntry]:
        return queries.history_entries(act.department, envelopes)

    def events_of(self, act: Act, record: Any) -> QuerySet[Envelope]:
        return self.readable(act, history(act.department.id, self.streams(record)))

    def log_reading(self, request: Any, record: Any) -> None:
        if record and (person := self.person_in(record)):
            case = case_named(request)
            log_access(act_of(request), what=Access.What.READ, subject=person, case=case)

    def log_listing(self, request: Any) -> None:
        if self.lists_people:
            log_access(act_of(request), what=Access.What.SEARCHED, case=case_named(request))
