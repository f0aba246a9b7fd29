"""What staff send and receive."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.api.base import RECORD_FIELDS, RecordSerializer, Strict
from mugshots.api.serializers import MarkSerializer
from witnesses import queries
from witnesses.events import CaseDetails, WitnessDetails
from witnesses.models import Case, Page, Search, Showing, Witness, WitnessSession
from witnesses.operations.drills import MAX_DELAY_SECONDS
from witnesses.terms import Finding, Outcome


class CaseSerializer(RecordSerializer):
    class Meta:
        model = Case
        fields = (*RECORD_FIELDS, *CaseDetails.model_fields)


class WitnessSerializer(RecordSerializer):
    case = serializers.UUIDField(source="case_id")

    class Meta:
        model = Witness
        fields = (*RECORD_FIELDS, "case", *WitnessDetails.model_fields)


class FiltersSerializer(Strict):
    sex = serializers.ChoiceField(["M", "F"], allow_blank=True, required=False)
    age_from = serializers.IntegerField(min_value=0, max_value=120, allow_null=True, required=False)
    age_to = serializers.IntegerField(min_value=0, max_value=120, allow_null=True, required=False)
    height_from = serializers.IntegerField(
        min_value=50, max_value=250, allow_null=True, required=False
    )
    height_to = serializers.IntegerField(
        min_value=50, max_value=250, allow_null=True, required=False
    )
    booked_from = serializers.DateField(allow_null=True, required=False)
    booked_to = serializers.DateField(allow_null=True, required=False)
    marks = MarkSerializer(many=True, required=False, max_length=33)  # type: ignore[call-arg]


class CoverageSerializer(serializers.Serializer):
    people = serializers.IntegerField()
    uncoded = serializers.IntegerField()
    remaining = serializers.IntegerField()
    removed = serializers.DictField(
        child=serializers.IntegerField(), help_text="People that each filter removes on its own."
    )


class ShowingSerializer(serializers.ModelSerializer):
    class Meta:
        model = Showing
        fields = ("id", "place", "rank", "offender", "photo", "sha256", "verdict")


class PageSerializer(serializers.ModelSerializer):
    shown_at = serializers.DateTimeField(source="created_at")
    showings = ShowingSerializer(many=True)

    class Meta:
        model = Page
        fields = ("number", "shown_at", "answered_at", "verdict", "showings")


class SearchSerializer(serializers.ModelSerializer):
    ledger_position = serializers.IntegerField(source="result.position", allow_null=True)
    coverage = CoverageSerializer(source="result.coverage", allow_null=True)

    class Meta:
        model = Search
        fields = ("number", "questions", "filters", "model", "ledger_position", "coverage")


class SessionSerializer(RecordSerializer):
    witness = serializers.UUIDField(source="witness_id")
    outcome = serializers.SerializerMethodField()

    class Meta:
        model = WitnessSession
        read_only_fields = (
            *("stage", "filters", "feature_set", "photos_seen", "confidence", "confidence_words"),
            *("closed_at", "finding", "finding_about", "basis", "independent"),
        )
        fields = ("id", "version", "created_at", "witness", "outcome", *read_only_fields)

    expected_version = None  # type: ignore[assignment]

    @extend_schema_field(serializers.ChoiceField(Outcome.choices, allow_null=True))
    def get_outcome(self, session: WitnessSession) -> str | None:
        """Null until the session has ended."""
        return (session.is_closed and session.outcome) or None


class SessionDetailSerializer(SessionSerializer):
    """`leads` and `pages` are empty until the session has ended."""

    statements = serializers.SerializerMethodField()
    searches = SearchSerializer(many=True, read_only=True)
    leads = serializers.SerializerMethodField()
    pages = serializers.SerializerMethodField()

    class Meta(SessionSerializer.Meta):
        fields = (*SessionSerializer.Meta.fields, "statements", "searches", "leads", "pages")  # type: ignore[assignment]

    def get_statements(self, session: WitnessSession) -> list[str]:
        return [statement["text"] for statement in session.statements]

    @extend_schema_field(ShowingSerializer(many=True))
    def get_leads(self, session: WitnessSession) -> Any:
        return ShowingSerializer([lead.showing for lead in queries.leads(session)], many=True).data

    @extend_schema_field(PageSerializer(many=True))
    def get_pages(self, session: WitnessSession) -> Any:
        return PageSerializer(queries.pages_shown(session), many=True).data


class DrillSerializer(Strict):
    photo = serializers.UUIDField(
        required=False, help_text="The target. By default, one at random."
    )
    delay_seconds = serializers.IntegerField(min_value=0, max_value=MAX_DELAY_SECONDS, default=0)


class CodeSerializer(serializers.Serializer):
    code = serializers.CharField(source="text")
    expires_at = serializers.DateTimeField()


class AdjudicationSerializer(Strict):
    finding = serializers.ChoiceField(Finding.choices)
    offender = serializers.UUIDField(required=False, help_text="By default, the person picked.")
    basis = serializers.CharField(max_length=2000)
    independent = serializers.BooleanField()


class RankingReasonSerializer(serializers.Serializer):
    feature = serializers.CharField(source="feature.key")
    answer = serializers.IntegerField()
    coded = serializers.ListField(child=serializers.IntegerField())
    expected = serializers.FloatField(allow_null=True)
    advantage = serializers.FloatField(help_text="Above zero, this answer moved the person up.")
