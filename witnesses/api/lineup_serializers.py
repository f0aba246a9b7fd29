"""Lineups and overrides, as staff send and receive them."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from web.api.base import Strict
from witnesses.api.base import RECORD, Unversioned
from witnesses.api.session_serializers import ConditionsSerializer
from witnesses.limits import PARAGRAPH, PERCENT, SECONDS_TO_DECIDE
from witnesses.models import Lineup, Override
from witnesses.queries import fillers
from witnesses.queries.faces import faces_shown
from witnesses.terms import Choice, Verdict


class MemberSerializer(serializers.Serializer):
    offender = serializers.UUIDField(allow_null=True)
    photo = serializers.UUIDField(allow_null=True)
    withheld = serializers.CharField(default="")


class FairnessSerializer(serializers.Serializer):
    """An estimate, from simulated mock witnesses."""

    suspect_share = serializers.FloatField()
    effective_size = serializers.FloatField()
    stands_out = serializers.ListField(child=serializers.CharField())
    matched_on = serializers.ListField(child=serializers.CharField(), default=list)
    unlike_on = serializers.ListField(child=serializers.CharField(), default=list)


class LineupSerializer(Unversioned):
    """Until the session has ended, `seconds` is null, and so is any outcome but `void`."""

    witness = serializers.UUIDField(source="witness_id")
    suspect = serializers.UUIDField(source="suspect_id")
    independent = serializers.BooleanField(
        write_only=True, help_text="The grounds do not rest on any witness's pick."
    )
    members = serializers.SerializerMethodField()
    fairness = serializers.SerializerMethodField()
    void_reason = serializers.CharField(read_only=True, help_text="Empty unless it is void.")

    class Meta:
        model = Lineup
        read_only_fields = (
            *("case", "mode", "description", "discarded", "session", "on_paper"),
            *("outcome", "seconds", "confidence", "guilty"),
            *("voided_at", "instructed_at", "answered_at"),
        )
        fields = (
            *RECORD,
            "witness",
            "suspect",
            "grounds",
            "independent",
            "members",
            "fairness",
            "void_reason",
            *read_only_fields,
        )
        extra_kwargs = {"outcome": {"allow_null": True}}

    def to_representation(self, instance: Lineup) -> dict[str, Any]:
        row = super().to_representation(instance)
        hidden = {"outcome": Choice.VOID if instance.is_void else None, "seconds": None}
        return row if instance.session and instance.session.is_closed else row | hidden

    @extend_schema_field(MemberSerializer(many=True))
    def get_members(self, lineup: Lineup) -> Any:
        """The suspect, then fillers 1 and up. This is not the order shown."""
        known = zip(lineup.members, faces_shown(lineup.department_id, lineup.members), strict=True)
        rows = [{"withheld": face.withheld} if face.withheld else each for each, face in known]
        return MemberSerializer(rows, many=True).data

    @extend_schema_field(FairnessSerializer(allow_null=True))
    def get_fairness(self, lineup: Lineup) -> Any:
        estimate = fillers.fairness(lineup) if lineup.is_draft else lineup.fairness
        return estimate and FairnessSerializer(estimate).data


class SwapSerializer(Strict):
    number = serializers.IntegerField(help_text="Of the filler, from 1.")
    photo = serializers.UUIDField(required=False, help_text="One of the alternatives.")


class StartLineupSerializer(Strict):
    conditions = ConditionsSerializer()
    on_paper = serializers.BooleanField(default=False)


class PaperResultSerializer(Strict):
    instructed = serializers.BooleanField(help_text="The witness signed the instructions first.")
    instructed_at = serializers.DateTimeField(
        required=False, allow_null=True, help_text="As written under the instructions."
    )
    answered_at = serializers.DateTimeField(
        required=False, allow_null=True, help_text="As written under the answer."
    )
    verdict = serializers.ChoiceField(Verdict.choices)
    picked = serializers.IntegerField(required=False, allow_null=True)
    percent = serializers.IntegerField(**PERCENT)
    words = serializers.CharField(max_length=PARAGRAPH)
    seconds = serializers.IntegerField(required=False, allow_null=True, **SECONDS_TO_DECIDE)


class OverrideSerializer(Unversioned):
    witness = serializers.UUIDField(source="witness_id")
    suspect = serializers.UUIDField(
        source="suspect_id",
        required=False,
        allow_null=True,
        help_text="Whose lineup it is for.",
    )

    class Meta:
        model = Override
        read_only_fields = (
            *("case", "requested_by", "decision", "decided_by", "decided_at"),
            *("decision_reason", "session"),
        )
        fields = (*RECORD, "witness", "kind", "suspect", "reason", *read_only_fields)


class DecisionSerializer(Strict):
    granted = serializers.BooleanField()
    reason = serializers.CharField(max_length=PARAGRAPH)
