from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.roles import Right
from web.api.base import RecordViewSet, Strict, valid
from witnesses.api.base import post_action
from witnesses.operations.redactions import redact
from witnesses.queries.redactions import find_subject, flag_under, flags_due, mentions


class MentionSerializer(serializers.Serializer):
    id = serializers.CharField()
    where = serializers.CharField(source="passage.where")
    before = serializers.CharField()
    words = serializers.CharField()
    after = serializers.CharField()


class FlagSerializer(serializers.Serializer):
    reference = serializers.CharField(help_text="Of the expungement order.")
    mentions = MentionSerializer(many=True)


class WordsSerializer(Strict):
    reference = serializers.CharField(help_text="Of the expungement order.")
    words = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Nicknames or misspellings."
    )


class RedactionSerializer(WordsSerializer):
    black_out = serializers.ListField(child=serializers.CharField(), help_text="Ids of mentions.")
    keep = serializers.ListField(child=serializers.CharField(), default=list)
    reason = serializers.CharField(default="", allow_blank=True, help_text="Why any is kept.")


class Redacting(RecordViewSet):
    """For a session, these concern its whole case. A drill has none, and stands for itself."""

    rights = dict.fromkeys(("mentions", "find_words", "redact"), Right.SEAL)

    @extend_schema(responses=FlagSerializer(many=True))
    @action(detail=True, pagination_class=None, filter_backends=[])
    def mentions(self, request: Request, pk: UUID) -> Response:
        """Where the text may name someone who was expunged, for each order that is waiting."""
        subject = find_subject(self.act, pk)
        due = [
            {"reference": flag.reference, "mentions": mentions(subject, flag)}
            for flag in flags_due(subject.department_id, subject.id)
        ]
        return Response(FlagSerializer(due, many=True).data)

    @extend_schema(request=WordsSerializer, responses=FlagSerializer)
    @action(detail=True, methods=["post"], url_path="find-words")
    def find_words(self, request: Request, pk: UUID) -> Response:
        """One order's mentions, with those of further words. Changes nothing."""
        subject, data = find_subject(self.act, pk), valid(WordsSerializer, request)
        flag = flag_under(subject.department_id, subject.id, data["reference"])
        found = {"reference": flag.reference, "mentions": mentions(subject, flag, data["words"])}
        return Response(FlagSerializer(found).data)

    @post_action(RedactionSerializer)
    def redact(self, pk: UUID, data: Any) -> UUID:
        """Black out or keep each of one order's mentions. It cannot be undone."""
        return redact(self.act, subject=pk, **data)
