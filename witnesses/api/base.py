"""What the staff's view sets and serializers share."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from accounts.api.base import (
    RecordSerializer,
    RecordViewSet,
)
from accounts.roles import Right
from witnesses.queries import access

RECORD = ("id", "version", "created_at")


class Casework(RecordViewSet):
    read_right = write_right = Right.WORK_CASES

    def scope(self, records: QuerySet) -> QuerySet:
        return access.open_to(self.act, records)


class Unversioned(RecordSerializer):
    """For a record that only its own actions change."""

    expected_version = None  # type: ignore[assignment]


class PerpetratorNumber(serializers.IntegerField):
    def to_representation(self, value: Any) -> int:
        return value.number
