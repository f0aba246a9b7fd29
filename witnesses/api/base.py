"""What the staff's view sets and serializers share."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.acts import Act
from accounts.queries import HistoryEntry
from accounts.roles import Right
from ledger.models import Envelope
from web.api.base import RecordSerializer, RecordViewSet, valid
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
        return timeline.history_in_words(act, envelopes)


class Unversioned(RecordSerializer):
    """For a record that only its own actions change."""

    expected_version = None  # type: ignore[assignment]


class PerpetratorNumber(serializers.IntegerField):
    def to_representation(self, value: Any) -> int:
        return value.number


def post_action(body: type[serializers.BaseSerializer]) -> Callable[[Callable[..., UUID]], Any]:
    """A POST that changes one record and answers with it. The method gets the id and valid data."""

    def decorate(method: Callable[..., UUID]) -> Any:
        @wraps(method)
        def view(self: RecordViewSet, request: Request, pk: UUID) -> Response:
            method(self, pk, valid(body, request))
            return self.show(pk)

        return extend_schema(request=body)(action(detail=True, methods=["post"])(view))

    return decorate
