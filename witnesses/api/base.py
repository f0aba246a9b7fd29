"""What the staff's view sets and serializers share."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from accounts.acts import Act
from accounts.api.base import (
    RecordSerializer,
    RecordViewSet,
)
from accounts.queries import Happening
from accounts.roles import Right
from ledger.models import Envelope
from witnesses.queries import access, timeline

RECORD = ("id", "version", "created_at")


class Casework(RecordViewSet):
    read_right = write_right = Right.WORK_CASES

    def scope(self, records: QuerySet) -> QuerySet:
        return access.open_to(self.act, records)

    def tell(self, act: Act, envelopes: Iterable[Envelope]) -> list[Happening]:
        return timeline.told(act, envelopes)


class Unversioned(RecordSerializer):
    """For a record that only its own actions change."""

    expected_version = None  # type: ignore[assignment]


class PerpetratorNumber(serializers.IntegerField):
    def to_representation(self, value: Any) -> int:
        return value.number
