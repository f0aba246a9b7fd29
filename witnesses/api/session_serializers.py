"""Witness sessions and drills, as staff send and receive them."""

from typing import Any

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from mugshots.api.serializers import MarkSerializer, ScaleValues
from web.api.base import Strict
from witnesses.api.base import RECORD, PerpetratorNumber, Unversioned
from witnesses.api.opening_serializers import (
    ConfirmationSerializer,
    ParticularsSerializer,
    ProposalSerializer,
)
from witnesses.api.showing_serializers import PageSerializer, ShowingSerializer
from witnesses.events.presenting import Knowledge, Standing
from witnesses.events.sessions import Conditions
from witnesses.limits import AGE, HEIGHT_CM, LONG_TEXT, PARAGRAPH, SHORT_TEXT
from witnesses.models import Search, WitnessSession
from witnesses.operations.drills import MAX_DELAY_SECONDS
from witnesses.queries import leads, opening, sessions, standing_wording
from witnesses.queries.standing import found_for
from witnesses.terms import Familiarity, Finding, Kind, Outcome


class ConditionsSerializer(Strict):
    view = serializers.CharField(help_text="How the witness saw the person.")
    familiarity = serializers.ChoiceField(Familiarity.choices)
    present = serializers.CharField(help_text="Who is present.")
    knows_suspect = serializers.BooleanField(
        required=False, help_text="True lowers the administrator's standing, and needs a reason."
    )
    sees_screen = serializers.BooleanField(
        required=False, help_text="True keeps one who is not blind from counting as screened."
    )
    blind = serializers.BooleanField(
        required=False,
        help_text="Sending false is `knows_suspect`. Sending true does nothing: the log decides. "
        "In an answer, it follows `administrator.standing`, or is the first release's tick.",
    )
    why_not_blind = serializers.CharField(required=False, allow_blank=True)
    recording = serializers.CharField(required=False, allow_blank=True, help_text="Its reference.")
    why_no_recording = serializers.CharField(required=False, allow_blank=True)
    interpreter = serializers.CharField(required=False, allow_blank=True)
    distance_m = serializers.IntegerField(min_value=0, required=False, allow_null=True)
    duration_seconds = serializers.IntegerField(min_value=0, required=False, allow_null=True)

    def to_internal_value(self, data: Any) -> Conditions:
        given = super().to_internal_value(data)
        if not given.pop("blind", True):
            given["knows_suspect"] = True
        return Conditions(**given)


class ConditionsSchema(OpenApiSerializerExtension):
    """`blind` may be left out of a request, but is in every answer."""

    target_class = ConditionsSerializer

    def map_serializer(self, auto_schema: Any, direction: str) -> dict[str, Any]:
        schema = auto_schema._map_serializer(self.target, direction, bypass_extensions=True)
        if direction == "response":
            schema["required"] = sorted({*schema["required"], "blind"})
        return schema


class OfficerSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="user")
    username = serializers.CharField()
    knew = serializers.ChoiceField(
        Knowledge.choices, allow_null=True, help_text="Null if the log shows them to be blind."
    )
    since = serializers.DateTimeField(allow_null=True)


class AdministratorSerializer(serializers.Serializer):
    standing = serializers.ChoiceField(
        [*Standing.values, "declared_blind", "declared_not_blind"],
        help_text="By the log, and provisional until the session ends. The first release kept "
        "only a declaration.",
    )
    in_words = serializers.CharField()
    officers = OfficerSerializer(many=True)
    signed_by = serializers.ListField(child=serializers.CharField())


class PaperDescriptionSerializer(Strict):
    text = serializers.CharField(max_length=LONG_TEXT)
    answers = ScaleValues(default=dict)
    taken_at = serializers.DateTimeField()
    taken_by = serializers.CharField(max_length=SHORT_TEXT)
    after_photos = serializers.BooleanField(help_text="The witness had already seen photos.")
    confirmed = ConfirmationSerializer(
        required=False, help_text="What the officer made of the proposals from `read/`."
    )


class FiltersSerializer(Strict):
    sex = serializers.ChoiceField(["M", "F"], allow_blank=True, required=False)
    age_from = serializers.IntegerField(allow_null=True, required=False, **AGE)
    age_to = serializers.IntegerField(allow_null=True, required=False, **AGE)
    height_from = serializers.IntegerField(allow_null=True, required=False, **HEIGHT_CM)
    height_to = serializers.IntegerField(allow_null=True, required=False, **HEIGHT_CM)
    booked_from = serializers.DateField(allow_null=True, required=False)
    booked_to = serializers.DateField(allow_null=True, required=False)
    marks = MarkSerializer(many=True, required=False, max_length=33)  # type: ignore[call-arg]


class CoverageSerializer(serializers.Serializer):
    people = serializers.IntegerField()
    uncoded = serializers.IntegerField()
    remaining = serializers.IntegerField()
    removed = serializers.DictField(
        child=serializers.IntegerField(),
        help_text="People that each filter removes on its own. `already_seen` counts those who "
        "pass every filter, and are left out because this witness was shown them before.",
    )


class SearchSerializer(serializers.ModelSerializer):
    ledger_position = serializers.IntegerField(source="result.position", allow_null=True)
    predictions = serializers.CharField(source="result.predictions", allow_null=True)
    coverage = CoverageSerializer(source="result.coverage", allow_null=True)
    particulars = ParticularsSerializer(source="said")
    stood_out = serializers.ListField(child=serializers.CharField(), allow_null=True)
    proposals = serializers.SerializerMethodField()

    class Meta:
        model = Search
        fields = (
            "number",
            "questions",
            "filters",
            "model",
            "predictions",
            "ledger_position",
            "coverage",
            "particulars",
            "stood_out",
            "proposals",
        )

    @extend_schema_field(ProposalSerializer(many=True))
    def get_proposals(self, search: Search) -> Any:
        return ProposalSerializer(opening.proposals_of(search.session, search), many=True).data


class SessionSerializer(Unversioned):
    witness = serializers.UUIDField(source="witness_id")
    kind = serializers.ChoiceField(
        Kind.choices,
        required=False,
        help_text="Start a `viewing` (the default) or a `description`.",
    )
    perpetrator = PerpetratorNumber(required=False, help_text="Needed if the case has several.")
    conditions = ConditionsSerializer(
        required=False, help_text="A viewing needs these, now or before the witness is let in."
    )
    by_filters = serializers.BooleanField(required=False)
    administrator = serializers.SerializerMethodField()
    outcome = serializers.SerializerMethodField()
    photos_seen = serializers.IntegerField(
        source="photos_disclosed", read_only=True, help_text="For a lineup, 0 until it has ended."
    )

    class Meta:
        model = WitnessSession
        read_only_fields = (
            *("stage", "filters", "feature_set", "confidence", "confidence_words"),
            *("closed_at", "finding", "finding_about", "basis", "independent"),
            *("case", "language", "hours_since_incident", "paper"),
        )
        fields = (
            *RECORD,
            "witness",
            "kind",
            "perpetrator",
            "conditions",
            "administrator",
            "by_filters",
            "outcome",
            "photos_seen",
            *read_only_fields,
        )

    def to_representation(self, instance: WitnessSession) -> dict[str, Any]:
        """In an open lineup, the count of events would give an early pick away."""
        row = super().to_representation(instance)
        # The first release's tick stays as it was stored, unless the log has judged the session.
        if row["conditions"] and (instance.administration or "blind" not in row["conditions"]):
            found = row["administrator"] and row["administrator"]["standing"]
            row["conditions"]["blind"] = found == Standing.BLIND
        return row | {"version": 0} if instance.is_lineup and not instance.is_closed else row

    @extend_schema_field(AdministratorSerializer(allow_null=True))
    def get_administrator(self, session: WitnessSession) -> Any:
        """Null in a list until the session has ended, since judging it reads the log."""
        if self.parent and not session.is_closed:
            return None
        found = found_for(session)
        if not (words := standing_wording.explained(session, found)):
            return None
        declared = standing_wording.label(session).lower().replace(" ", "_")
        row = {
            "standing": found.standing if found else declared,
            "in_words": words,
            "officers": found.administrators if found else [],
            "signed_by": [each["username"] for each in session.signatures],
        }
        return AdministratorSerializer(row).data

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
        return ShowingSerializer(
            [s for lead in leads.leads_of(session) for s in lead.showings], many=True
        ).data

    @extend_schema_field(PageSerializer(many=True))
    def get_pages(self, session: WitnessSession) -> Any:
        return PageSerializer(sessions.pages_shown(session), many=True).data


class DrillSerializer(Strict):
    photo = serializers.UUIDField(
        required=False, help_text="The target. By default, one at random."
    )
    delay_seconds = serializers.IntegerField(min_value=0, max_value=MAX_DELAY_SECONDS, default=0)
    target_absent = serializers.BooleanField(
        default=False, allow_null=True, help_text="Null leaves it to chance."
    )


class CodeSerializer(serializers.Serializer):
    code = serializers.CharField(source="text")
    expires_at = serializers.DateTimeField()


class AdjudicationSerializer(Strict):
    finding = serializers.ChoiceField(Finding.choices)
    offender = serializers.UUIDField(
        required=False,
        help_text="Left out, a first finding is about the person picked or the lineup's suspect, "
        "and a revision is about the same person as before.",
    )
    basis = serializers.CharField(max_length=PARAGRAPH)
    independent = serializers.BooleanField()
    expected_version = serializers.IntegerField(required=False)
    everywhere = serializers.BooleanField(
        default=False, help_text="Confirm for every ended session about this perpetrator."
    )
