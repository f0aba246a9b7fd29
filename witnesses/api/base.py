"""What the staff's view sets and serializers share."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from accounts.acts import Act
from accounts.queries import HistoryEntry
from accounts.roles import Right
from ledger.models import Envelope
from web.api.base import RecordSerializer, RecordViewSet
from witnesses.queries import access, timeline
from witnesses.queries.access import without_hidden

RECORD = ("id", "version", "created_at")


class CaseworkViewSet(RecordViewSet):
    read_right = write_right = Right.WORK_CASES

    def scope(self, records: QuerySet) -> QuerySet:
        return access.open_to(self.act, records)

    def readable(self, act: Act, events: QuerySet[Envelope]) -> QuerySet[Envelope]:
        return without_hidden(act, events)

    def history_entries(self, act: Act, envelopes: Iterable[Envelope]) -> list[HistoryEntry]:
        return timeline.told(act, envelopes)


class Unversioned(RecordSerializer):
    """For a record that only its own actions change."""

    expected_version = None  # type: ignore[assignment]


class PerpetratorNumber(serializers.IntegerField):
    def to_representation(self, value: Any) -> int:
        return value.number
