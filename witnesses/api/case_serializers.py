"""Cases and witnesses, as staff send and receive them."""

from rest_framework import serializers

from web.api.base import RECORD_FIELDS, RecordSerializer, Strict
from witnesses.events.cases import CaseDetails, WitnessDetails
from witnesses.models import Case, Perpetrator, Witness


class PerpetratorSerializer(Strict, serializers.ModelSerializer):
    number = serializers.IntegerField(required=False, help_text="Leave it out to add one.")

    class Meta:
        model = Perpetrator
        fields = ("number", "label")


class CaseSerializer(RecordSerializer):
    officers = serializers.ListField(
        child=serializers.UUIDField(), required=False, max_length=200, help_text="By default, you."
    )
    restricted = serializers.BooleanField(required=False)
    perpetrators = PerpetratorSerializer(many=True, read_only=True)

    class Meta:
        model = Case
        read_only_fields = ("status",)
        fields = (
            *RECORD_FIELDS,
            *CaseDetails.model_fields,
            "status",
            "officers",
            "restricted",
            "perpetrators",
        )


class WitnessSerializer(RecordSerializer):
    case = serializers.UUIDField(source="case_id")

    class Meta:
        model = Witness
        fields = (*RECORD_FIELDS, "case", *WitnessDetails.model_fields)
