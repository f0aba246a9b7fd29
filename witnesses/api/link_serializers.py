"""How cases bear on one another: by a link, a shared witness, or a person who is in both."""

from rest_framework import serializers

from web.api.base import Strict
from witnesses.models import Case, WitnessSession


class LinkSerializer(Strict):
    other = serializers.UUIDField(help_text="The other case.")


class CarrySerializer(Strict):
    case = serializers.UUIDField(help_text="A case that is linked to the witness's own.")
    same_as = serializers.UUIDField(
        required=False, help_text="Their record in that case, if they were added to it before."
    )


class BriefCaseSerializer(serializers.ModelSerializer):
    class Meta:
        model = Case
        fields = ("id", "number", "offence", "occurred_on", "status")


class ResultSerializer(serializers.ModelSerializer):
    outcome = serializers.SerializerMethodField(help_text="The viewing's, or the lineup's.")

    class Meta:
        model = WitnessSession
        fields = ("id", "kind", "witness", "closed_at", "outcome", "confidence")

    def get_outcome(self, session: WitnessSession) -> str:
        return (session.lineup if session.is_lineup else session).outcome


class InvolvementSerializer(serializers.Serializer):
    case = BriefCaseSerializer()
    perpetrator = serializers.IntegerField(source="perpetrator.number")
    suspected = serializers.BooleanField()
    cleared = serializers.BooleanField(help_text="They were a suspect, and no longer are.")
    picked = serializers.BooleanField(help_text="From the mug book: a lead, not an identification.")
    finding = serializers.CharField(source="standing.finding")
    another_confirmed = serializers.BooleanField(source="standing.another_confirmed")
    sessions = ResultSerializer(
        many=True, help_text="Ended viewings that picked them, and ended lineups of them."
    )


class SuspectElsewhereSerializer(serializers.Serializer):
    suspect = serializers.UUIDField()
    cases = InvolvementSerializer(many=True)
