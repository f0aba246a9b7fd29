"""What is proposed from a statement, and what a witness or an officer makes of it."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from mugshots.api.serializers import ScaleValues
from mugshots.core.marks import KINDS, MAX_MARKS, PLACES
from retrieval.particulars import Particulars
from web.api.base import Strict

_RANGE = {"type": "array", "items": {"type": "integer"}}


@extend_schema_field({"oneOf": [{"type": "integer"}, {"type": "string"}, _RANGE]})
class FactValueField(serializers.ReadOnlyField):
    pass


class ProposalDecisionSerializer(serializers.Serializer):
    outcome = serializers.CharField(help_text="confirmed, changed or dropped.")
    value = FactValueField(allow_null=True)


class ProposalSerializer(serializers.Serializer):
    fact = serializers.CharField(help_text="answer, sex, age, height_cm or mark.")
    key = serializers.CharField(help_text="An answer's feature, or a mark's kind.")
    value = FactValueField(help_text="A level, a sex, both ends of a range, or a mark's place.")
    words = serializers.CharField(help_text="The witness's words that it came from.")
    statement = serializers.IntegerField(help_text="Which statement, from 0.")
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    decision = ProposalDecisionSerializer(allow_null=True)


class SeenMarkSerializer(Strict):
    kind = serializers.ChoiceField(KINDS)
    place = serializers.ChoiceField(PLACES, allow_blank=True, default="")


def _range(unit: str) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(),
        min_length=2,
        max_length=2,
        allow_null=True,
        required=False,
        help_text=f"The least and the most, in {unit}.",
    )


class ParticularsSerializer(Strict):
    sex = serializers.ChoiceField(["M", "F"], allow_blank=True, required=False)
    age = _range("years")
    height_cm = _range("centimetres")
    marks = SeenMarkSerializer(many=True, required=False, max_length=MAX_MARKS)  # type: ignore[call-arg]


class ConfirmationSerializer(ParticularsSerializer):
    """All that is to stand. A proposal that is left out is dropped."""

    answers = ScaleValues(default=dict, help_text="By feature key, 1 to 5.")

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        given = super().to_internal_value(data)
        return {"answers": given.pop("answers"), "particulars": Particulars(**given)}


class PartSerializer(serializers.Serializer):
    key = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    chosen = serializers.BooleanField()


class StoodOutSerializer(Strict):
    parts = serializers.ListField(child=serializers.CharField(trim_whitespace=False))
